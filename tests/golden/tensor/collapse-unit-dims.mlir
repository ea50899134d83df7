// RUN: --one-shot-bufferize=bufferize-function-boundaries --canonicalize
// REFERENCE: same
// The stride of a dimension of size 1 cannot leave a gap, so only the last collapse needs a copy.
func.func @f(%row: tensor<1x8xf32>, %any: tensor<1x?xf32>, %grid: tensor<2x4xf32>)
    -> (tensor<8xf32>, tensor<?xf32>, tensor<8xf32>) {
  %0 = tensor.collapse_shape %row [[0, 1]] : tensor<1x8xf32> into tensor<8xf32>
  %1 = tensor.collapse_shape %any [[0, 1]] : tensor<1x?xf32> into tensor<?xf32>
  %2 = tensor.collapse_shape %grid [[0, 1]] : tensor<2x4xf32> into tensor<8xf32>
  return %0, %1, %2 : tensor<8xf32>, tensor<?xf32>, tensor<8xf32>
}
