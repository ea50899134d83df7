// %c is a copy made before the free, so its read must not be forwarded to %t.
// EXPECT: 42
func.func @main() {
  %c0 = arith.constant 0 : index
  %k = arith.constant 42 : i32
  %m = memref.alloc() {bufferization.manual_deallocation} : memref<4xi32>
  linalg.fill ins(%k : i32) outs(%m : memref<4xi32>)
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  %e = tensor.empty() : tensor<4xi32>
  %c = linalg.copy ins(%t : tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  bufferization.dealloc_tensor %t : tensor<4xi32>
  %v = tensor.extract %c[%c0] : tensor<4xi32>
  vector.print %v : i32
  return
}
