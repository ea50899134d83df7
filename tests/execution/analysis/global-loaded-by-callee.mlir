// A callee returns a loaded global, and the caller stores to the global before it reads the result.
// PASSES: --one-shot-bufferize=bufferize-function-boundaries
// MAY-LEAK
ml_program.global private mutable @g(dense<5> : tensor<2xi32>) : tensor<2xi32>
func.func private @get() -> tensor<2xi32> {
  %t = ml_program.global_load @g : tensor<2xi32>
  return %t : tensor<2xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %old = func.call @get() : () -> tensor<2xi32>
  %ones = tensor.splat %k1 : tensor<2xi32>
  ml_program.global_store @g = %ones : tensor<2xi32>
  %p1 = tensor.extract %old[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  return
}
// EXPECT: 5
