// PIPELINE: bufd-default
// race: reads element 0 of an allocation, which a concurrent iteration or task writes
module {
  func.func private @s0(%arg0: i1, %arg1: tensor<1xi32>, %arg2: i32, %arg3: tensor<8xi32>, %arg4: index) -> tensor<1xi32> {
    return %arg1 : tensor<1xi32>
  }
  func.func @entry(%arg0: tensor<8xi32>) {
    %c8 = arith.constant 8 : index
    %c0_i32 = arith.constant 0 : i32
    %0 = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<8xi32>
    %1:2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<8xi32>) outs(%arg0, %0 : tensor<8xi32>, tensor<8xi32>) {
    ^bb0(%in: i32, %out: i32, %out_0: i32):
      linalg.yield %c0_i32, %c0_i32 : i32, i32
    } -> (tensor<8xi32>, tensor<8xi32>)
    %2 = scf.forall (%arg1) in (3) shared_outs(%arg2 = %1#1) -> (tensor<8xi32>) {
      %extracted_slice = tensor.extract_slice %1#0[%arg1] [1] [1] : tensor<8xi32> to tensor<1xi32>
      %3 = arith.cmpi eq, %c8, %c8 : index
      %4 = func.call @s0(%3, %extracted_slice, %c0_i32, %1#1, %c8) : (i1, tensor<1xi32>, i32, tensor<8xi32>, index) -> tensor<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %4 into %arg2[%arg1] [1] [1] : tensor<1xi32> into tensor<8xi32>
      }
    }
    return
  }
}
