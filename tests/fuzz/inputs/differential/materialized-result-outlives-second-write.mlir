// PIPELINE: bufd-default{}
// different-output: prints 0, as value #2, but the source program prints 1,
module {
  func.func @main() {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 1.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<4x4xf32>
    linalg.fill ins(%cst_0 : f32) outs(%alloc : memref<4x4xf32>)
    %0 = bufferization.to_tensor %alloc restrict : memref<4x4xf32> to tensor<4x4xf32>
    %1 = linalg.sub ins(%0, %0 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%0 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %2 = bufferization.to_tensor %alloc restrict writable : memref<4x4xf32> to tensor<4x4xf32>
    %3 = bufferization.materialize_in_destination %0 in %2 : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    bufferization.materialize_in_destination %1 in writable %alloc : (tensor<4x4xf32>, memref<4x4xf32>) -> ()
    %4 = vector.transfer_read %3[%c0, %c0], %cst : tensor<4x4xf32>, vector<4x4xf32>
    vector.print %4 : vector<4x4xf32>
    return
  }
}
