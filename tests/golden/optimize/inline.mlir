// RUN: --bufd-inline
// REFERENCE: valid
func.func private @twice(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.add ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
func.func private @kept(%t: tensor<4xf32>) -> tensor<4xf32> attributes {no_inline} {
  return %t : tensor<4xf32>
}
func.func private @referred_to(%t: tensor<4xf32>) -> tensor<4xf32> {
  return %t : tensor<4xf32>
}
func.func @main(%t: tensor<4xf32>) -> tensor<4xf32> attributes {also = @referred_to} {
  %a = call @twice(%t) : (tensor<4xf32>) -> tensor<4xf32>
  %b = call @twice(%a) : (tensor<4xf32>) -> tensor<4xf32>
  %c = call @kept(%b) : (tensor<4xf32>) -> tensor<4xf32>
  %d = call @referred_to(%c) : (tensor<4xf32>) -> tensor<4xf32>
  return %d : tensor<4xf32>
}
