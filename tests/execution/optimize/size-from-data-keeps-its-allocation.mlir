// The range of i32 is no usable bound on the padded size.
// EXPECT: 11
// AT-MOST: compact peak=1024
func.func private @get_padded_size(%t: tensor<8xi32>) -> index attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %first = tensor.extract %t[%c0] : tensor<8xi32>
  %remainder = arith.remui %first, %k3 : i32
  %low = arith.index_cast %remainder : i32 to index
  %padded = tensor.pad %t low[%low] high[1] {
  ^bb0(%i: index):
    tensor.yield %k3 : i32
  } : tensor<8xi32> to tensor<?xi32>
  %element = tensor.extract %padded[%c0] : tensor<?xi32>
  %offset = arith.index_cast %element : i32 to index
  %c8 = arith.constant 8 : index
  %size = arith.addi %offset, %c8 : index
  return %size : index
}
func.func @main() {
  %t = arith.constant dense<[65, 24, 32, 1, 87, 16, 93, 31]> : tensor<8xi32>
  %size = call @get_padded_size(%t) : (tensor<8xi32>) -> index
  vector.print %size : index
  return
}
