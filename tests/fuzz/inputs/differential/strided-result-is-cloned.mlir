// PIPELINE: bufd-default
func.func private @forward(%t: tensor<4xi32>) -> tensor<4xi32> {
  return %t : tensor<4xi32>
}
func.func @column() -> tensor<4xi32> attributes {no_inline} {
  %all = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7]> : tensor<8xi32>
  %odd = tensor.extract_slice %all[1] [4] [2] : tensor<8xi32> to tensor<4xi32>
  %forwarded = call @forward(%odd) : (tensor<4xi32>) -> tensor<4xi32>
  return %forwarded : tensor<4xi32>
}
func.func @main() {
  %c2 = arith.constant 2 : index
  %odd = call @column() : () -> tensor<4xi32>
  %element = tensor.extract %odd[%c2] : tensor<4xi32>
  vector.print %element : i32
  return
}
