// The update of a slice of the call result goes to the clone.
!t = tensor<4xi32>
!h = tensor<2xi32>
!m = memref<4xi32>
func.func private @identity(%t: !t) -> !t {
  return %t : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %u = func.call @identity(%t) : (!t) -> !t
  %half = tensor.extract_slice %u[0] [2] [1] : !t to !h
  %w = linalg.fill ins(%k99 : i32) outs(%half : !h) -> !h
  %w_element = tensor.extract %w[%c0] : !h
  vector.print %w_element : i32
  %v0 = memref.load %m[%c0] : !m
  vector.print %v0 : i32
  return
}
// EXPECT: 99 42
