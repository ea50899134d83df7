// The addition must not move down to its user, past the free of its input.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %k42 = arith.constant 42 : i32
  %m = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict : !m to !t
  %e = tensor.empty() : !t
  %sum = linalg.add ins(%t, %t : !t, !t) outs(%e : !t) -> !t
  memref.dealloc %m : !m
  %sum_element = tensor.extract %sum[%c0] : !t
  vector.print %sum_element : i32
  return
}
// EXPECT: 84
