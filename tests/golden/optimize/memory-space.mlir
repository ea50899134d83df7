// RUN: --bufd-default
// REFERENCE: valid
// Both updates stay in memory space 1.
func.func @shared_fill(%s: f32, %i: index) -> (f32, f32) {
  %e = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<5xf32>
  %f = linalg.fill ins(%s : f32) outs(%e : tensor<5xf32>) -> tensor<5xf32>
  %a = tensor.insert %s into %f[%i] : tensor<5xf32>
  %b = tensor.insert %s into %f[%i] : tensor<5xf32>
  %x = tensor.extract %a[%i] : tensor<5xf32>
  %y = tensor.extract %b[%i] : tensor<5xf32>
  return %x, %y : f32, f32
}
