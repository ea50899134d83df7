// MLIR flattens nested parenthesized pairs in a dense literal.
// EXPECT: 7
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<((5, 6), (7, 8))> : tensor<2x2xi32>
  %v = tensor.extract %t[%c1, %c0] : tensor<2x2xi32>
  vector.print %v : i32
  return
}
