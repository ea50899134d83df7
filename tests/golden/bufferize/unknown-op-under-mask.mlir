// RUN: --allow-unregistered-dialect --one-shot-bufferize=allow-unknown-ops

// The to_buffer for the result has no room beside the masked op.
func.func @f(%t: tensor<4xf32>, %v: vector<4xf32>, %mask: vector<4xi1>) -> tensor<4xf32> {
  %r = vector.mask %mask {
    "my.write"(%v, %t) : (vector<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  } : vector<4xi1> -> tensor<4xf32>
  return %r : tensor<4xf32>
}
