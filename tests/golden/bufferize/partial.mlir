// Whatever the filters leave out is joined to the rest by to_tensor and to_buffer.
// RUN: --allow-unregistered-dialect --one-shot-bufferize="allow-unknown-ops unknown-type-conversion=identity-layout-map"
// RUN: --allow-unregistered-dialect --one-shot-bufferize="bufferize-function-boundaries dialect-filter=linalg op-filter=tensor.empty"
// RUN: --allow-unregistered-dialect --one-shot-bufferize="bufferize-function-boundaries dialect-deny-filter=user op-deny-filter=tensor.parallel_insert_slice"
// RUN: --allow-unregistered-dialect --one-shot-bufferize="bufferize-function-boundaries func-filter=callee"
// REFERENCE: valid
func.func private @callee(%t: tensor<4xf32>, %f: f32) -> tensor<4xf32> {
  %r = linalg.fill ins(%f : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @caller(%f: f32) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %filled = func.call @callee(%empty, %f) : (tensor<4xf32>, f32) -> tensor<4xf32>
  %part = "user.first"(%filled) : (tensor<4xf32>) -> tensor<1xf32>
  %r = scf.forall (%i) in (4) shared_outs(%out = %filled) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}
