// A callee overwrites two arguments, which the caller takes from one tensor.empty.
func.func private @both(%a: tensor<4xi32>, %b: tensor<4xi32>, %i: index) -> i32 {
  %k1 = arith.constant 1 : i32
  %k20 = arith.constant 20 : i32
  %x = linalg.fill ins(%k1 : i32) outs(%a : tensor<4xi32>) -> tensor<4xi32>
  %y = linalg.fill ins(%k20 : i32) outs(%b : tensor<4xi32>) -> tensor<4xi32>
  %u = tensor.extract %x[%i] : tensor<4xi32>
  %v = tensor.extract %y[%i] : tensor<4xi32>
  %s = arith.addi %u, %v : i32
  return %s : i32
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %e = tensor.empty() : tensor<4xi32>
  %s = func.call @both(%e, %e, %c1) : (tensor<4xi32>, tensor<4xi32>, index) -> i32
  vector.print %s : i32
  return
}
// EXPECT: 21
