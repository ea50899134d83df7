// PIPELINE: bufd-default
// different-output: prints 113 as value #0, but the source program prints 65
module {
  func.func private @s0(%arg0: memref<i64>) -> i64 {
    %0 = memref.load %arg0[] : memref<i64>
    return %0 : i64
  }
  func.func @main() {
    %c65_i64 = arith.constant 65 : i64
    %c113_i64 = arith.constant 113 : i64
    %alloc = memref.alloc() : memref<i64>
    %0 = bufferization.to_tensor %alloc restrict writable : memref<i64> to tensor<i64>
    bufferization.materialize_in_destination %0 in writable %alloc : (tensor<i64>, memref<i64>) -> ()
    memref.store %c65_i64, %alloc[] : memref<i64>
    %1 = tensor.empty() : tensor<i64>
    %2 = linalg.fill ins(%c113_i64 : i64) outs(%1 : tensor<i64>) -> tensor<i64>
    %3 = call @s0(%alloc) : (memref<i64>) -> i64
    bufferization.materialize_in_destination %2 in restrict writable %alloc : (tensor<i64>, memref<i64>) -> ()
    vector.print %3 : i64
    return
  }
}
