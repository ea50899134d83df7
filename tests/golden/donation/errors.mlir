// RUN: --split-input-file --bufd-default=donate-arguments
func.func @index(%a: tensor<8xf32> {tf.aliasing_output = 1}) -> tensor<8xf32> {
  return %a : tensor<8xf32>
}
// -----
func.func @type(%a: tensor<8xf32> {tf.aliasing_output = 0}, %b: tensor<4xf32>) -> tensor<4xf32> {
  return %b : tensor<4xf32>
}
// -----
func.func @twice(%a: tensor<8xf32> {tf.aliasing_output = 0},
                 %b: tensor<8xf32> {tf.aliasing_output = 0}) -> tensor<8xf32> {
  return %b : tensor<8xf32>
}
// -----
func.func @read_only(%a: tensor<8xf32> {tf.aliasing_output = 0, bufferization.writable = false}) -> tensor<8xf32> {
  return %a : tensor<8xf32>
}
