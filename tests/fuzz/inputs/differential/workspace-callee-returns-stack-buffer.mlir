// PIPELINE: bufd-compact{workspace}
module {
  func.func private @s0(%arg0: tensor<4xf32>) -> tensor<4xf32> {
    %alloca = memref.alloca() : memref<4xf32>
    %0 = bufferization.to_tensor %alloca restrict writable : memref<4xf32> to tensor<4xf32>
    return %0 : tensor<4xf32>
  }
  func.func @entry(%arg0: tensor<?x4xf32> {bufferization.writable = false}, %arg1: tensor<?x4xf32>, %arg2: tensor<4xf32>) -> tensor<4xf32> {
    %0 = call @s0(%arg2) : (tensor<4xf32>) -> tensor<4xf32>
    return %0 : tensor<4xf32>
  }
}
