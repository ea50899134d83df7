// RUN: --bufd-default=function-boundary-type-conversion=identity-layout-map
// REFERENCE: valid
// A chain of element-wise ops, padded and then concatenated, is computed where it ends up.
func.func @frame(%a: tensor<6xf32>, %b: tensor<8xf32>) -> tensor<16xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<6xf32>
  %exp = linalg.exp ins(%a : tensor<6xf32>) outs(%e : tensor<6xf32>) -> tensor<6xf32>
  %abs = linalg.abs ins(%exp : tensor<6xf32>) outs(%e : tensor<6xf32>) -> tensor<6xf32>
  %top = tensor.pad %abs low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<6xf32> to tensor<8xf32>
  %bottom = linalg.abs ins(%b : tensor<8xf32>) outs(%b : tensor<8xf32>) -> tensor<8xf32>
  %both = tensor.concat dim(0) %top, %bottom : (tensor<8xf32>, tensor<8xf32>) -> tensor<16xf32>
  return %both : tensor<16xf32>
}
