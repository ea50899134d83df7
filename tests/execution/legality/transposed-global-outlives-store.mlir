// The transposed copy must not be folded into a user that runs after the store.
ml_program.global private mutable @state(dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>) : tensor<2x2xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %g = ml_program.global_load @state : tensor<2x2xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %transposed = linalg.transpose ins(%g : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  %zero = tensor.splat %k0 : tensor<2x2xi32>
  ml_program.global_store @state = %zero : tensor<2x2xi32>
  %r = linalg.add ins(%transposed, %zero : tensor<2x2xi32>, tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  %v = tensor.extract %r[%c0, %c1] : tensor<2x2xi32>
  vector.print %v : i32
  return
}
// EXPECT: 3
