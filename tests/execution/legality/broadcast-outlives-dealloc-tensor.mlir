// The broadcast must not be folded into a user that runs after the free.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k42 = arith.constant 42 : i32
  %m = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict : !m to !t
  %e = tensor.empty() : tensor<2x4xi32>
  %b = linalg.broadcast ins(%t : !t) outs(%e : tensor<2x4xi32>) dimensions = [0]
  bufferization.dealloc_tensor %t : !t
  %r = linalg.add ins(%b, %b : tensor<2x4xi32>, tensor<2x4xi32>) outs(%e : tensor<2x4xi32>) -> tensor<2x4xi32>
  %v = tensor.extract %r[%c1, %c0] : tensor<2x4xi32>
  vector.print %v : i32
  return
}
// EXPECT: 84
