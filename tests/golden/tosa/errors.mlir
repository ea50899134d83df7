// RUN: --split-input-file --one-shot-bufferize=bufferize-function-boundaries
func.func @elementwise(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = tosa.abs %a : (tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
// -----
func.func @named(%a: tensor<4x2xf32>) -> tensor<2x4xf32> {
  %0 = tosa.transpose %a {perms = array<i32: 1, 0>} : (tensor<4x2xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}
// -----
%0 = tosa.reduce_sum %a : (tensor<4xf32>) -> tensor<1xf32>
// -----
%0 = tosa.add %a : (tensor<4xf32>) -> tensor<4xf32>
// -----
%0 = tosa.maximum %a, %a {nan_mode = NEVER} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
