// The slice widens the third argument, and the back edge passes that on to the second and the first.
// The fourth stays contiguous.
// RUN: --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops"
// REFERENCE: valid
func.func @rotate(%c: i1, %i: index) -> f32 {
  %start = arith.constant dense<1.0> : tensor<2x2xf32>
  %wide = arith.constant dense<2.0> : tensor<2x4xf32>
  cf.br ^loop(%start, %start, %start, %start : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>)
^loop(%first: tensor<2x2xf32>, %second: tensor<2x2xf32>, %third: tensor<2x2xf32>, %fourth: tensor<2x2xf32>):
  %flat = tensor.collapse_shape %first [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  %v = tensor.extract %flat[%i] : tensor<4xf32>
  %slice = tensor.extract_slice %wide[0, 1] [2, 2] [1, 1] : tensor<2x4xf32> to tensor<2x2xf32>
  cf.cond_br %c, ^loop(%second, %third, %slice, %fourth : tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>), ^exit
^exit:
  return %v : f32
}
