// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},ownership-based-buffer-deallocation
// use-after-free: writes a buffer that has been freed
module {
  func.func private @s1(%arg0: i32, %arg1: tensor<4x4xi32>) {
    return
  }
  func.func private @s0() {
    return
  }
  func.func @entry(%arg0: tensor<4x4xi32>, %arg1: memref<?x4xi32>) {
    %c4_i32 = arith.constant 4 : i32
    %c2 = arith.constant 2 : index
    %0 = bufferization.alloc_tensor() : tensor<4x4xi32>
    %1 = linalg.fill ins(%c4_i32 : i32) outs(%0 : tensor<4x4xi32>) -> tensor<4x4xi32>
    %2 = scf.index_switch %c2 -> tensor<4x4xi32> 
    case 1 {
      scf.yield %arg0 : tensor<4x4xi32>
    }
    default {
      scf.yield %1 : tensor<4x4xi32>
    }
    bufferization.dealloc_tensor %1 : tensor<4x4xi32>
    %3 = linalg.fill ins(%c4_i32 : i32) outs(%2 : tensor<4x4xi32>) -> tensor<4x4xi32>
    return
  }
}
