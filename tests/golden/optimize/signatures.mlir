// RUN: --bufd-default
// REFERENCE: valid
// Each keeps the result type that the upstream pipeline gives it.
func.func @copied(%x: tensor<4xf32>) -> tensor<4xf32> {
  %e = tensor.empty() : tensor<4xf32>
  %r = linalg.copy ins(%x : tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @expanded(%x: tensor<4xf32>) -> tensor<2x2xf32> {
  %a = linalg.exp ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.expand_shape %a [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// The result's type says that nothing is added, so the border would start past the end.
func.func @empty_border(%x: tensor<5xf32>, %n: index, %s: f32) -> tensor<5xf32> {
  %r = tensor.pad %x low[0] high[%n] {
  ^bb0(%i: index):
    tensor.yield %s : f32
  } : tensor<5xf32> to tensor<5xf32>
  return %r : tensor<5xf32>
}
