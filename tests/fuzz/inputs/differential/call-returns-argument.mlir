// PIPELINE: bufd-compact
// different-result: result #0 at [0, 0] is 32, but in the source program it is 0; this op is the last that writes to its buffer
module {
  func.func @s0(%arg0: memref<4x4xi32, strided<[?, ?], offset: ?>>) -> memref<4x4xi32, strided<[?, ?], offset: ?>> {
    return %arg0 : memref<4x4xi32, strided<[?, ?], offset: ?>>
  }
  func.func @entry(%arg0: tensor<4x4xi32>) -> memref<4x4xi32, strided<[?, ?], offset: ?>> {
    %c2 = arith.constant 2 : index
    %c0_i32 = arith.constant 0 : i32
    %alloc = memref.alloc() : memref<4x4xi32>
    linalg.fill ins(%c0_i32 : i32) outs(%alloc : memref<4x4xi32>)
    %transposed = linalg.transpose ins(%arg0 : tensor<4x4xi32>) outs(%arg0 : tensor<4x4xi32>) permutation = [1, 0] 
    %0 = scf.for %arg1 = %c2 to %c2 step %c2 iter_args(%arg2 = %arg0) -> (tensor<4x4xi32>) {
      scf.yield %arg2 : tensor<4x4xi32>
    }
    %cast = memref.cast %alloc : memref<4x4xi32> to memref<4x4xi32, strided<[?, ?], offset: ?>>
    %1 = call @s0(%cast) : (memref<4x4xi32, strided<[?, ?], offset: ?>>) -> memref<4x4xi32, strided<[?, ?], offset: ?>>
    %2 = vector.transfer_read %arg0[%c2, %c2], %c0_i32 : tensor<4x4xi32>, vector<4x4xi32>
    vector.print %2 : vector<4x4xi32>
    %3 = vector.transfer_read %transposed[%c2, %c2], %c0_i32 : tensor<4x4xi32>, vector<4x4xi32>
    return %1 : memref<4x4xi32, strided<[?, ?], offset: ?>>
  }
}
