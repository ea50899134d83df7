// The result of a call is a clone, so it outlives its operand.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func private @identity(%t: !t) -> !t attributes {no_inline} {
  return %t : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k42 = arith.constant 42 : i32
  %m = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict : !m to !t
  %u = func.call @identity(%t) : (!t) -> !t
  bufferization.dealloc_tensor %t : !t
  %u_element = tensor.extract %u[%c0] : !t
  vector.print %u_element : i32
  return
}
// EXPECT: 42
