// A callee stores to a global, and then reads an argument that was loaded from it.
ml_program.global private mutable @g(dense<5> : tensor<2xi32>) : tensor<2xi32>
func.func private @reset(%t: tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %ones = tensor.splat %k1 : tensor<2xi32>
  ml_program.global_store @g = %ones : tensor<2xi32>
  %p1 = tensor.extract %t[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %old = ml_program.global_load @g : tensor<2xi32>
  func.call @reset(%old) : (tensor<2xi32>) -> ()
  %new = ml_program.global_load @g : tensor<2xi32>
  %p2 = tensor.extract %new[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  return
}
// EXPECT: 5
// EXPECT: 1
