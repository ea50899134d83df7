// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// race: writes element 0 of an allocation, which a concurrent iteration or task reads
module {
  func.func private @s1(%arg0: i32, %arg1: tensor<?x4xi32>, %arg2: index, %arg3: i32) -> tensor<?x4xi32> {
    %0 = linalg.fill ins(%arg0 : i32) outs(%arg1 : tensor<?x4xi32>) -> tensor<?x4xi32>
    return %0 : tensor<?x4xi32>
  }
  func.func private @s0(%arg0: memref<?x4xi32>, %arg1: index, %arg2: index) {
    return
  }
  func.func @entry(%arg0: memref<4xi32>, %arg1: tensor<?x4xi32>, %arg2: tensor<4xi32>) {
    %c1 = arith.constant 1 : index
    %c67_i32 = arith.constant 67 : i32
    %0 = scf.forall (%arg3) in (2) shared_outs(%arg4 = %arg2) -> (tensor<4xi32>) {
      %2 = func.call @s1(%c67_i32, %arg1, %c1, %c67_i32) : (i32, tensor<?x4xi32>, index, i32) -> tensor<?x4xi32>
      scf.forall.in_parallel {
      }
    }
    %alloc = memref.alloc(%c1) : memref<?x4xi32>
    %1 = bufferization.to_tensor %alloc restrict : memref<?x4xi32> to tensor<?x4xi32>
    return
  }
}
