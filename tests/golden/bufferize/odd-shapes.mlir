// Tensor ops allow empty parts, vague output shapes and layouts without strides; their memref forms do not.
// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
// REFERENCE: valid
func.func @empty_last_part(%t: tensor<4xf32>, %none: tensor<0xf32>) -> tensor<4xf32> {
  %r = tensor.concat dim(0) %t, %none : (tensor<4xf32>, tensor<0xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @vague_output_shape(%t: tensor<8xf32>, %n: index) -> tensor<2x4xf32> {
  %r = tensor.expand_shape %t [[0, 1]] output_shape [%n, 4] : tensor<8xf32> into tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}

func.func @tiled_layout(%t: tensor<4xf32> {bufferization.buffer_layout = affine_map<(i) -> (i floordiv 2, i mod 2)>},
                        %i: index) -> f32 {
  %half = tensor.extract_slice %t[2] [2] [1] : tensor<4xf32> to tensor<2xf32>
  %v = tensor.extract %half[%i] : tensor<2xf32>
  return %v : f32
}
