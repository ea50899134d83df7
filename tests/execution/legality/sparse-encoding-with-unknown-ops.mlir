// A CSR tensor has no dense buffer, even with allow-unknown-ops.
// MUST-REJECT
// PASSES: --one-shot-bufferize=allow-unknown-ops
// GENERIC
#csr = #sparse_tensor.encoding<{map = (d0, d1) -> (d0 : dense, d1 : compressed)}>
func.func @multiply_sparse(%dense: tensor<4x4xf32>, %x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %a = sparse_tensor.convert %dense : tensor<4x4xf32> to tensor<4x4xf32, #csr>
  %r = linalg.matvec ins(%a, %x : tensor<4x4xf32, #csr>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
