// Slices whose indices differ still overlap, because they index different shapes.
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %t = tensor.splat %k1 : tensor<8xi32>
  %wide = tensor.expand_shape %t [[0, 1]] output_shape [2, 4] : tensor<8xi32> into tensor<2x4xi32>
  %tall = tensor.expand_shape %t [[0, 1]] output_shape [4, 2] : tensor<8xi32> into tensor<4x2xi32>
  %a = tensor.extract_slice %wide[1, 0] [1, 2] [1, 1] : tensor<2x4xi32> to tensor<2xi32>
  %b = tensor.extract_slice %tall[2, 0] [1, 2] [1, 1] : tensor<4x2xi32> to tensor<2xi32>
  %f = linalg.fill ins(%k7 : i32) outs(%b : tensor<2xi32>) -> tensor<2xi32>
  %p1 = tensor.extract %a[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %f[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  return
}
// EXPECT: 1
// EXPECT: 7
