// A loop's body writes the tensor that the loop started from, and nothing reads that write.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %e = tensor.empty() : tensor<4xi32>
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %e) -> tensor<4xi32> {
    %x = linalg.fill ins(%k1 : i32) outs(%a : tensor<4xi32>) -> tensor<4xi32>
    %y = linalg.fill ins(%k2 : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
    %u = tensor.extract %x[%i] : tensor<4xi32>
    vector.print %u : i32
    scf.yield %x : tensor<4xi32>
  }
  return
}
// EXPECT: 1
// EXPECT: 1
