// The callee's update reaches %m, and the update of its result does not.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func private @set_second(%t: !t, %value: i32) -> !t {
  %c1 = arith.constant 1 : index
  %u = tensor.insert %value into %t[%c1] : !t
  return %u : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %u = func.call @set_second(%t, %k7) : (!t, i32) -> !t
  %w = tensor.insert %k99 into %u[%c0] : !t
  %w_element = tensor.extract %w[%c0] : !t
  vector.print %w_element : i32
  %v0 = memref.load %m[%c0] : !m
  vector.print %v0 : i32
  %v1 = memref.load %m[%c1] : !m
  vector.print %v1 : i32
  return
}
// EXPECT: 99 42 7
