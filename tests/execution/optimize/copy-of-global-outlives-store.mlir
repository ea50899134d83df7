!t = tensor<4xi32>
ml_program.global private mutable @g(dense<[1, 2, 3, 4]> : !t) : !t
func.func private @bump() {
  %t = ml_program.global_load @g : !t
  %e = tensor.empty() : !t
  %s = linalg.add ins(%t, %t : !t, !t) outs(%e : !t) -> !t
  ml_program.global_store @g = %s : !t
  return
}
func.func private @show(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    vector.print %x : i32
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %t = ml_program.global_load @g : !t
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%t : !t) outs(%e : !t) -> !t
  %u = tensor.insert %k9 into %copy[%c0] : !t
  %sq = linalg.mul ins(%t, %t : !t, !t) outs(%e : !t) -> !t
  call @bump() : () -> ()
  call @bump() : () -> ()
  %n = ml_program.global_load @g : !t
  %sum = linalg.add ins(%sq, %t : !t, !t) outs(%e : !t) -> !t
  %u_shown = tensor.cast %u : tensor<4xi32> to tensor<?xi32>
  func.call @show(%u_shown) : (tensor<?xi32>) -> ()
  %n_shown = tensor.cast %n : tensor<4xi32> to tensor<?xi32>
  func.call @show(%n_shown) : (tensor<?xi32>) -> ()
  %sum_shown = tensor.cast %sum : tensor<4xi32> to tensor<?xi32>
  func.call @show(%sum_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 9 2 3 4 4 8 12 16 2 6 12 20
