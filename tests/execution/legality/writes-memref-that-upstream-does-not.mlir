// The callee's result is a clone of its argument, so %m is not written, even if the call is inlined.
// EXPECT: 99
// EXPECT: 42
func.func private @identity(%t: tensor<4xi32>) -> tensor<4xi32> {
  return %t : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k42 : i32) outs(%m : memref<4xi32>)
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %u = func.call @identity(%t) : (tensor<4xi32>) -> tensor<4xi32>
  %w = tensor.insert %k99 into %u[%c0] : tensor<4xi32>
  %new = tensor.extract %w[%c0] : tensor<4xi32>
  %old = memref.load %m[%c0] : memref<4xi32>
  vector.print %new : i32
  vector.print %old : i32
  return
}
