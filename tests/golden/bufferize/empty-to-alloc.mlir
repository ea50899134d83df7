// RUN: --empty-tensor-to-alloc-tensor
// REFERENCE: same
func.func @empties(%n: index) -> (tensor<?x4xf32>, tensor<f32>) {
  %dynamic = tensor.empty(%n) : tensor<?x4xf32>
  %unused = tensor.empty() : tensor<2xf32>
  %scalar = tensor.empty() : tensor<f32>
  return %dynamic, %scalar : tensor<?x4xf32>, tensor<f32>
}
