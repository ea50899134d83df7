// RUN: --bufd-refill
// REFERENCE: valid
func.func @shared(%a: tensor<4x4xf32>, %n: index, %s: f32) -> (tensor<4x4xf32>, tensor<4x4xf32>, tensor<?xf32>, tensor<?xf32>) {
  %zeros = arith.constant dense<0.0> : tensor<4x4xf32>
  %p = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<4x4xf32>) -> tensor<4x4xf32>
  %q = linalg.add ins(%p, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<4x4xf32>) -> tensor<4x4xf32>
  %e = tensor.empty(%n) : tensor<?xf32>
  %f = linalg.fill ins(%s : f32) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %x = tensor.insert %s into %f[%n] : tensor<?xf32>
  %y = tensor.insert %s into %f[%n] : tensor<?xf32>
  return %q, %zeros, %x, %y : tensor<4x4xf32>, tensor<4x4xf32>, tensor<?xf32>, tensor<?xf32>
}
