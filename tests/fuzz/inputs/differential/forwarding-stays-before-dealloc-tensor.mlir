// PIPELINE: bufd-compact{workspace}
// The loop only forwards a tensor, so its result is a copy, which must stay before the dealloc_tensor.
module {
  func.func @s0(%arg0: tensor<4x4xi32>, %arg1: memref<4x4xi32>) {
    return
  }
  func.func @entry(%arg0: tensor<4x4xi32> {bufferization.writable = false}, %arg1: tensor<4x4xi32> {bufferization.writable = false}) -> tensor<3x4xi32> {
    %c7_i32 = arith.constant 7 : i32
    %c2 = arith.constant 2 : index
    %0 = bufferization.alloc_tensor() : tensor<3x4xi32>
    %1 = linalg.fill ins(%c7_i32 : i32) outs(%0 : tensor<3x4xi32>) -> tensor<3x4xi32>
    %2 = scf.forall (%arg2) in (%c2) shared_outs(%arg3 = %1) -> (tensor<3x4xi32>) {
      scf.forall.in_parallel {
      }
    }
    %3 = bufferization.alloc_tensor() : tensor<3x4xi32>
    %4 = linalg.copy ins(%1 : tensor<3x4xi32>) outs(%3 : tensor<3x4xi32>) -> tensor<3x4xi32>
    bufferization.dealloc_tensor %1 : tensor<3x4xi32>
    return %2 : tensor<3x4xi32>
  }
}
