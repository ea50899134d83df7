// PIPELINE: bufd-compact
// different-result: result #0 at [0] is 104, but in the source program it is 1; this op is the last that writes to its buffer
module {
  func.func @s0(%arg0: i1, %arg1: i32, %arg2: memref<4xi32>) {
    linalg.fill ins(%arg1 : i32) outs(%arg2 : memref<4xi32>)
    return
  }
  func.func @entry(%arg0: tensor<4x4xi32>) -> tensor<4xi32> {
    %c1_i32 = arith.constant 1 : i32
    %c104_i32 = arith.constant 104 : i32
    %c0 = arith.constant 0 : index
    %0 = tensor.empty() : tensor<4xi32>
    %1 = linalg.fill ins(%c104_i32 : i32) outs(%0 : tensor<4xi32>) -> tensor<4xi32>
    %true = arith.constant true
    %alloc = memref.alloc() : memref<4xi32>
    %alloc_0 = memref.alloc() : memref<1xmemref<4xi32>>
    memref.store %alloc, %alloc_0[%c0] : memref<1xmemref<4xi32>>
    %2 = memref.load %alloc_0[%c0] : memref<1xmemref<4xi32>>
    call @s0(%true, %c1_i32, %alloc) : (i1, i32, memref<4xi32>) -> ()
    %3 = bufferization.to_tensor %alloc restrict : memref<4xi32> to tensor<4xi32>
    bufferization.materialize_in_destination %1 in writable %2 : (tensor<4xi32>, memref<4xi32>) -> ()
    return %3 : tensor<4xi32>
  }
}
