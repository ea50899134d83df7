// With static tiles and no padding, a pack is an indexing map; otherwise its body loads.
// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map"
// REFERENCE: valid
func.func @mapped(%plain: tensor<4x6xf32>, %packed: tensor<2x2x2x3xf32>) -> tensor<4x6xf32> {
  %p = linalg.pack %plain outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %packed : tensor<4x6xf32> -> tensor<2x2x2x3xf32>
  %u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 3] into %plain : tensor<2x2x2x3xf32> -> tensor<4x6xf32>
  return %u : tensor<4x6xf32>
}

func.func @padded(%plain: tensor<?xf32>, %packed: tensor<?x?xf32>, %tile: index, %pad: f32) -> tensor<?x?xf32> {
  %p = linalg.pack %plain padding_value(%pad : f32) inner_dims_pos = [0] inner_tiles = [%tile] into %packed : tensor<?xf32> -> tensor<?x?xf32>
  return %p : tensor<?x?xf32>
}
