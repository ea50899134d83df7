// RUN: --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops test-analysis-only print-conflicts dump-alias-sets"
// REFERENCE: valid
func.func @refusals(%t: tensor<4xf32>, %fixed: tensor<4xf32> {bufferization.writable = false}, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>, f32) {
  %u = tensor.insert %x into %t[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  %v = tensor.insert %x into %fixed[%i] : tensor<4xf32>
  %w = tensor.insert %old into %v[%i] : tensor<4xf32>
  return %u, %w, %old : tensor<4xf32>, tensor<4xf32>, f32
}
func.func @recursive(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = func.call @recursive(%t) : (tensor<4xf32>) -> tensor<4xf32>
  return %t : tensor<4xf32>
}
