// The fill of writable memory must not move down to its user, past the load.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %filled = linalg.fill ins(%k99 : i32) outs(%t : !t) -> !t
  %v0 = memref.load %m[%c0] : !m
  vector.print %v0 : i32
  %filled_element = tensor.extract %filled[%c0] : !t
  vector.print %filled_element : i32
  return
}
// EXPECT: 99 99
