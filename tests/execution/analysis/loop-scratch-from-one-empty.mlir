// Two carried tensors start from one tensor.empty and serve only as scratch space.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %e = tensor.empty() : tensor<4xi32>
  %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %e, %b = %e) -> (tensor<4xi32>, tensor<4xi32>) {
    %x = linalg.fill ins(%k1 : i32) outs(%a : tensor<4xi32>) -> tensor<4xi32>
    %y = linalg.fill ins(%k2 : i32) outs(%b : tensor<4xi32>) -> tensor<4xi32>
    %u = tensor.extract %x[%i] : tensor<4xi32>
    %v = tensor.extract %y[%i] : tensor<4xi32>
    vector.print %u : i32
    vector.print %v : i32
    scf.yield %x, %y : tensor<4xi32>, tensor<4xi32>
  }
  return
}
// EXPECT: 1
// EXPECT: 2
// EXPECT: 1
// EXPECT: 2
