// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},ownership-based-buffer-deallocation
// different-output: prints 24, as value #3, but the source program prints 0,
module {
  func.func @main() {
    %cst = arith.constant 0.000000e+00 : f32
    %c4 = arith.constant 4 : index
    %cst_0 = arith.constant 2.400000e+01 : f32
    %c6 = arith.constant 6 : index
    %alloc = memref.alloc() : memref<8xf32>
    linalg.fill ins(%cst : f32) outs(%alloc : memref<8xf32>)
    %0 = bufferization.to_tensor %alloc restrict writable : memref<8xf32> to tensor<8xf32>
    memref.store %cst_0, %alloc[%c6] : memref<8xf32>
    %inserted = tensor.insert %cst into %0[%c4] : tensor<8xf32>
    %1 = bufferization.materialize_in_destination %inserted in %inserted : (tensor<8xf32>, tensor<8xf32>) -> tensor<8xf32>
    %2 = vector.transfer_read %1[%c4], %cst : tensor<8xf32>, vector<8xf32>
    vector.print %2 : vector<8xf32>
    return
  }
}
