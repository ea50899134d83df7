!t = tensor<4xi32>
!m = memref<4xi32>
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
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %k9 = arith.constant 9 : i32
  %t = tensor.from_elements %k1, %k2, %k3, %k4 : !t
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%t : !t) outs(%e : !t) -> !t
  %m = bufferization.to_buffer %copy : !t to !m
  %sum = linalg.add ins(%t, %t : !t, !t) outs(%e : !t) -> !t
  memref.store %k9, %m[%c0] : !m
  %r = bufferization.to_buffer %sum read_only : !t to !m
  %sq = linalg.mul ins(%sum, %t : !t, !t) outs(%e : !t) -> !t
  %sq_shown = tensor.cast %sq : tensor<4xi32> to tensor<?xi32>
  func.call @show(%sq_shown) : (tensor<?xi32>) -> ()
  %x = memref.load %m[%c0] : !m
  %y = memref.load %r[%c1] : !m
  vector.print %x : i32
  vector.print %y : i32
  return
}
// EXPECT: 2 8 18 32 9 4
