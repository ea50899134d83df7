// A function that is used as a value keeps its signature.
// RUN: --one-shot-bufferize="bufferize-function-boundaries allow-unknown-ops"
// RUN: --one-shot-bufferize=bufferize-function-boundaries
func.func private @first(%t: tensor<4xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %v = tensor.extract %t[%c0] : tensor<4xf32>
  return %v : f32
}

func.func @indirect(%t: tensor<4xf32>) -> (f32, f32) {
  %f = func.constant @first : (tensor<4xf32>) -> f32
  %a = func.call_indirect %f(%t) : (tensor<4xf32>) -> f32
  %b = func.call @first(%t) : (tensor<4xf32>) -> f32
  return %a, %b : f32, f32
}
