!t = tensor<4xi32>
!m = memref<4xi32>
func.func @run(%m: !m, %other: !m, %c: i1) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %view = memref.subview %m[0] [2] [1] : !m to memref<2xi32, strided<[1]>>
  %t = bufferization.to_tensor %view restrict : memref<2xi32, strided<[1]>> to tensor<2xi32>
  %e = tensor.empty() : tensor<2xi32>
  %copy = linalg.copy ins(%t : tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %pick = arith.select %c, %m, %other : !m
  memref.store %k9, %pick[%c0] : !m
  %copy_shown = tensor.cast %copy : tensor<2xi32> to tensor<?xi32>
  func.call @show(%copy_shown) : (tensor<?xi32>) -> ()
  %u = bufferization.to_tensor %other restrict : !m to !t
  %e4 = tensor.empty() : !t
  %snapshot = linalg.copy ins(%u : !t) outs(%e4 : !t) -> !t
  %zero = arith.constant dense<0> : !t
  bufferization.materialize_in_destination %zero in writable %other : (!t, !m) -> ()
  %snapshot_shown = tensor.cast %snapshot : tensor<4xi32> to tensor<?xi32>
  func.call @show(%snapshot_shown) : (tensor<?xi32>) -> ()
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
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %true = arith.constant true
  %m = memref.alloc() : !m
  %other = memref.alloc() : !m
  linalg.fill ins(%k1 : i32) outs(%m : !m)
  linalg.fill ins(%k2 : i32) outs(%other : !m)
  call @run(%m, %other, %true) : (!m, !m, i1) -> ()
  return
}
// EXPECT: 1 1 2 2 2 2
