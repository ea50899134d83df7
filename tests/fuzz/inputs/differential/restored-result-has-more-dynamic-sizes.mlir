// PIPELINE: bufd-compact
// crash: crash
module {
  func.func private @s0(%arg0: tensor<1xi32>, %arg1: tensor<8xi32>, %arg2: index) -> tensor<8xi32> {
    return %arg1 : tensor<8xi32>
  }
  func.func @entry(%arg0: tensor<8xi32>) -> (tensor<8x4xi32>, tensor<8xi32>, tensor<?xi32>, tensor<?x?xi32>) {
    %c18_i32 = arith.constant 18 : i32
    %c8 = arith.constant 8 : index
    %generated = tensor.generate  {
    ^bb0(%arg1: index, %arg2: index):
      tensor.yield %c18_i32 : i32
    } : tensor<8x4xi32>
    %splat = tensor.splat %c18_i32 : tensor<8xi32>
    %extracted_slice = tensor.extract_slice %arg0[4] [3] [1] : tensor<8xi32> to tensor<3xi32>
    %expanded = tensor.expand_shape %extracted_slice [[0, 1]] output_shape [3, 1] : tensor<3xi32> into tensor<3x1xi32>
    %cast = tensor.cast %expanded : tensor<3x1xi32> to tensor<?x?xi32>
    %0 = scf.for %arg1 = %c8 to %c8 step %c8 iter_args(%arg2 = %arg0) -> (tensor<8xi32>) {
      %extracted_slice_1 = tensor.extract_slice %arg2[%c8] [1] [1] : tensor<8xi32> to tensor<1xi32>
      %1 = func.call @s0(%extracted_slice_1, %arg2, %c8) : (tensor<1xi32>, tensor<8xi32>, index) -> tensor<8xi32>
      scf.yield %arg2 : tensor<8xi32>
    }
    %extracted_slice_0 = tensor.extract_slice %0[0] [%c8] [1] : tensor<8xi32> to tensor<?xi32>
    return %generated, %splat, %extracted_slice_0, %cast : tensor<8x4xi32>, tensor<8xi32>, tensor<?xi32>, tensor<?x?xi32>
  }
}
