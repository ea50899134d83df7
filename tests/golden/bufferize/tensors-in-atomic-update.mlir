// RUN: --one-shot-bufferize=bufferize-function-boundaries
// RUN: --empty-tensor-to-alloc-tensor
func.func @reads(%m: memref<4xf32>, %t: tensor<4xf32>, %i: index) {
  %old = memref.generic_atomic_rmw %m[%i] : memref<4xf32> {
  ^bb0(%current: f32):
    %new = tensor.extract %t[%i] : tensor<4xf32>
    %empty = tensor.empty() : tensor<4xf32>
    %rank = tensor.rank %empty : tensor<4xf32>
    memref.atomic_yield %new : f32
  }
  return
}
