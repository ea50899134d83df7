// The destination reaches materialize_in_destination through a fill and a call.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @store(%destination: !t, %value: i32) {
  %values = tensor.splat %value : !t
  %r = bufferization.materialize_in_destination %values in %destination : (!t, !t) -> !t
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %cleared = linalg.fill ins(%k0 : i32) outs(%t : !t) -> !t
  %cleared_element = tensor.extract %cleared[%c0] : !t
  vector.print %cleared_element : i32
  func.call @store(%cleared, %k99) : (!t, i32) -> ()
  %v1 = memref.load %m[%c1] : !m
  vector.print %v1 : i32
  return
}
// EXPECT: 0 99
