// The callee never writes its tensor, which must still stay writable for the caller.
func.func @convert(%memory: memref<3xi32>) -> tensor<3xi32> {
  %tensor = bufferization.to_tensor %memory restrict writable : memref<3xi32> to tensor<3xi32>
  return %tensor : tensor<3xi32>
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %values = arith.constant dense<[4, 5, 6]> : tensor<3xi32>
  %memory = memref.alloc() : memref<3xi32>
  %old = call @convert(%memory) : (memref<3xi32>) -> tensor<3xi32>
  %new = bufferization.materialize_in_destination %values in %old : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %element = tensor.extract %new[%c1] : tensor<3xi32>
  // EXPECT: 5
  vector.print %element : i32
  return
}
