// RUN:
// REFERENCE: valid
func.func @f(%t: tensor<8xf32>, %tiles: tensor<2x4xf32>, %x: f32) -> (tensor<8xf32>, tensor<2x4xf32>, f32) {
  %m = bufferization.to_memref %t : memref<8xf32>
  %back = bufferization.to_tensor %m : memref<8xf32>
  %wide = tensor.expand_shape %back [[0, 1]] : tensor<8xf32> into tensor<2x4xf32>
  %packed = tensor.pack %t inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<8xf32> -> tensor<2x4xf32>
  %flat = tensor.unpack %packed inner_dims_pos = [0] inner_tiles = [4] into %t : tensor<2x4xf32> -> tensor<8xf32>
  %high = arith.maxf %x, %x : f32
  %low = "arith.minf"(%high, %x) : (f32, f32) -> f32
  %new = "memref.alloc"() {operand_segment_sizes = array<i32: 0, 0>} : () -> memref<f32>
  return %flat, %wide, %low : tensor<8xf32>, tensor<2x4xf32>, f32
}
