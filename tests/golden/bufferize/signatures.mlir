// Result types follow the returns, except in a recursive function or a declaration.
// RUN: --one-shot-bufferize=bufferize-function-boundaries
// REFERENCE: valid
func.func private @declared(tensor<4xf32> {bufferization.access = "read"}) -> tensor<4xf32>

func.func private @fixed_layout(%t: tensor<4xf32> {bufferization.buffer_layout = affine_map<(d0) -> (d0)>,
                                                   bufferization.writable = false}) -> tensor<2xf32> {
  %half = tensor.extract_slice %t[2] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return %half : tensor<2xf32>
}

func.func private @recursive(%c: i1) -> tensor<4xf32> {
  %inner = func.call @recursive(%c) : (i1) -> tensor<4xf32>
  %new = tensor.empty() : tensor<4xf32>
  return %new : tensor<4xf32>
}

func.func private @returns_disagree(%c: i1, %t: tensor<4xf32>) -> tensor<4xf32> {
  cf.cond_br %c, ^old, ^new
^old:
  return %t : tensor<4xf32>
^new:
  %new = tensor.empty() : tensor<4xf32>
  return %new : tensor<4xf32>
}

func.func @caller(%t: tensor<4xf32>) -> tensor<2xf32> {
  %a = func.call @declared(%t) : (tensor<4xf32>) -> tensor<4xf32>
  %b = func.call @fixed_layout(%a) : (tensor<4xf32>) -> tensor<2xf32>
  return %b : tensor<2xf32>
}
