// RUN: --bufd-tile
// The reshape runs while %zeros is defined but unused. That must not count as a peak which no loop can lower.
!wide = tensor<64x1024xf32>
!narrow = tensor<64x16xf32>
func.func @layer(%x: !narrow, %up: tensor<16x1024xf32>, %bias: tensor<1x1024xf32>, %down: tensor<1024x16xf32>) -> !narrow {
  %zero = arith.constant 0.0 : f32
  %wide = tensor.empty() : !wide
  %zeros = linalg.fill ins(%zero : f32) outs(%wide : !wide) -> !wide
  %flat = tensor.collapse_shape %bias [[0, 1]] : tensor<1x1024xf32> into tensor<1024xf32>
  %hidden = linalg.matmul ins(%x, %up : !narrow, tensor<16x1024xf32>) outs(%zeros : !wide) -> !wide
  %empty = tensor.empty() : !wide
  %biased = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>],
                            iterator_types = ["parallel", "parallel"]} ins(%hidden, %flat : !wide, tensor<1024xf32>) outs(%empty : !wide) {
  ^bb0(%a: f32, %b: f32, %unused: f32):
    %sum = arith.addf %a, %b : f32
    linalg.yield %sum : f32
  } -> !wide
  %narrow = tensor.empty() : !narrow
  %init = linalg.fill ins(%zero : f32) outs(%narrow : !narrow) -> !narrow
  %result = linalg.matmul ins(%biased, %down : !wide, tensor<1024x16xf32>) outs(%init : !narrow) -> !narrow
  return %result : !narrow
}
