// RUN: --one-shot-bufferize=bufferize-function-boundaries
// REFERENCE: valid
// The result of shape.assuming is the buffer that its region yields, so updating it must not change %t.
func.func @update(%witness: !shape.witness, %t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %r = "shape.assuming"(%witness) ({
    "shape.assuming_yield"(%t) : (tensor<4xf32>) -> ()
  }) : (!shape.witness) -> tensor<4xf32>
  %u = tensor.insert %x into %r[%i] : tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %u, %old : tensor<4xf32>, f32
}
