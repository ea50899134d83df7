// %old is still needed after the insert, so the insert cannot reuse its buffer.
func.func @update(%old: tensor<8xf32>, %value: f32, %i: index) -> (tensor<8xf32>, tensor<8xf32>) {
  %new = tensor.insert %value into %old[%i] : tensor<8xf32>
  return %new, %old : tensor<8xf32>, tensor<8xf32>
}
