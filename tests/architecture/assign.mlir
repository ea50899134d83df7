func.func @reset(%t: tensor<8xf32>, %value: f32, %i: index) -> (tensor<8xf32>, f32) {
  %new = tensor.assign %value into %t : tensor<8xf32>
  %old = tensor.extract %t[%i] : tensor<8xf32>
  return %new, %old : tensor<8xf32>, f32
}
