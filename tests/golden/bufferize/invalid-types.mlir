// RUN: --split-input-file --one-shot-bufferize="bufferize-function-boundaries allow-unknown-ops"
func.func private @quantized(tensor<4x!quant.uniform<i8:f32, 0.25>>)
// -----
func.func @pointers() {
  %t = tensor.empty() : tensor<4x!llvm.ptr>
  return
}
// -----
#sparse = #sparse_tensor.encoding<{map = (d0) -> (d0 : compressed)}>
func.func @sparse(%dense: tensor<4xf32>, %i: index) -> f32 {
  %s = "sparse_tensor.convert"(%dense) : (tensor<4xf32>) -> tensor<4xf32, #sparse>
  %v = tensor.extract %s[%i] : tensor<4xf32, #sparse>
  return %v : f32
}
// -----
func.func private @access(tensor<2xi32> {bufferization.access = "readonly"})
// -----
func.func private @writable_declaration(tensor<2xi32> {bufferization.writable = true})
// -----
func.func @writable_integer(%t: tensor<2xi32> {bufferization.writable = 1 : i32}) {
  return
}
// -----
func.func private @layout(tensor<2xi32> {bufferization.buffer_layout = 1})
// -----
func.func private @misspelt(tensor<2xi32> {bufferization.writeable = false})
