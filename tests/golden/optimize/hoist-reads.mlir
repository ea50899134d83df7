// RUN: --bufd-hoist-reads
// REFERENCE: valid
func.func @moves(%t: tensor<8xf32>, %s: f32, %i: index) -> (tensor<8xf32>, f32) {
  %new = tensor.insert %s into %t[%i] : tensor<8xf32>
  %j = arith.addi %i, %i : index
  %old = tensor.extract %t[%j] : tensor<8xf32>
  return %new, %old : tensor<8xf32>, f32
}

func.func @depends_on_the_write(%t: tensor<8xindex>, %i: index) -> index {
  %new = tensor.insert %i into %t[%i] : tensor<8xindex>
  %j = tensor.extract %new[%i] : tensor<8xindex>
  %old = tensor.extract %t[%j] : tensor<8xindex>
  return %old : index
}
