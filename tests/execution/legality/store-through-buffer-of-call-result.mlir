// A store through to_buffer of the call result goes to the clone.
!t = tensor<4xi32>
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
  %b = bufferization.to_buffer %u : !t to memref<4xi32, strided<[?], offset: ?>>
  memref.store %k99, %b[%c0] : memref<4xi32, strided<[?], offset: ?>>
  %v0 = memref.load %m[%c0] : !m
  vector.print %v0 : i32
  return
}
// EXPECT: 42
