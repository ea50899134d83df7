// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// different-output: prints 17, as value #1, but the source program prints 0,
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c17_i32 = arith.constant 17 : i32
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc() : memref<4xi32>
    linalg.fill ins(%c17_i32 : i32) outs(%alloc : memref<4xi32>)
    %0 = bufferization.to_tensor %alloc : memref<4xi32> to tensor<4xi32>
    memref.store %c0_i32, %alloc[%c0] : memref<4xi32>
    %1 = bufferization.to_buffer %0 read_only : tensor<4xi32> to memref<4xi32>
    %2 = vector.transfer_read %1[%c0], %c0_i32 : memref<4xi32>, vector<4xi32>
    vector.print %2 : vector<4xi32>
    return
  }
}
