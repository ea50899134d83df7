// PIPELINE: bufd-default
// different-result: result #0 at [0, 0] is 0, but in the source program it is 97; this op is the last that writes to its buffer
module {
  func.func @entry(%arg0: tensor<2x2x2xi32> {bufferization.writable = false}, %arg1: memref<?x4xi32>) -> tensor<1x2xi32> {
    %c0_i32 = arith.constant 0 : i32
    %c97_i32 = arith.constant 97 : i32
    %alloc = memref.alloc() : memref<1x2xi32>
    linalg.fill ins(%c97_i32 : i32) outs(%alloc : memref<1x2xi32>)
    %0 = bufferization.to_tensor %alloc restrict writable : memref<1x2xi32> to tensor<1x2xi32>
    %1 = bufferization.materialize_in_destination %0 in %0 : (tensor<1x2xi32>, tensor<1x2xi32>) -> tensor<1x2xi32>
    linalg.fill ins(%c0_i32 : i32) outs(%alloc : memref<1x2xi32>)
    return %1 : tensor<1x2xi32>
  }
}
