// PIPELINE: bufd-compact
// race: reads element 0 of an allocation, which a concurrent iteration or task writes
module {
  func.func @entry(%arg0: tensor<3x2xf32>, %arg1: tensor<3x2xf32>) {
    %collapsed = tensor.collapse_shape %arg1 [[0, 1]] : tensor<3x2xf32> into tensor<6xf32>
    %0 = scf.forall (%arg2) in (2) shared_outs(%arg3 = %collapsed) -> (tensor<6xf32>) {
      %1 = affine.apply affine_map<(d0) -> (d0 * 3)>(%arg2)
      %extracted_slice = tensor.extract_slice %arg3[%1] [3] [1] : tensor<6xf32> to tensor<3xf32>
      %2 = bufferization.materialize_in_destination %extracted_slice in %extracted_slice : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %2 into %arg3[%1] [3] [1] : tensor<3xf32> into tensor<6xf32>
      }
    }
    return
  }
}
