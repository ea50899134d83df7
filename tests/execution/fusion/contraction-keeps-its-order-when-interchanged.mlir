// The parallel loop becomes the innermost. Adding to 1e8 rounds to a multiple of 8.
// PASSES: --bufd-compact
// OUTPUT-HAS: "parallel", "reduction", "parallel"
// EXPECT: 0 0 0 0 8 8 8 8 1 2 3 4 5 6 7 8
func.func @compute(%x: tensor<2x3xf32>, %w: tensor<3x8xf32>) -> tensor<2x8xf32> attributes {no_inline} {
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<2x8xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<2x8xf32>) -> tensor<2x8xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %w : tensor<2x3xf32>, tensor<3x8xf32>) outs(%zero : tensor<2x8xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %product = arith.mulf %a, %b : f32
    %r = arith.addf %out, %product : f32
    linalg.yield %r : f32
  } -> tensor<2x8xf32>
  return %y : tensor<2x8xf32>
}

func.func @main() {
  %x = arith.constant dense<[[1.0, 1.0, 1.0], [0.0, 1.0, 0.0]]> : tensor<2x3xf32>
  %w = arith.constant dense<[[100000000.0, 100000000.0, 100000000.0, 100000000.0, 100000000.0, 100000000.0, 100000000.0, 100000000.0], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0], [-100000000.0, -100000000.0, -100000000.0, -100000000.0, -100000000.0, -100000000.0, -100000000.0, -100000000.0]]> : tensor<3x8xf32>
  %result = call @compute(%x, %w) : (tensor<2x3xf32>, tensor<3x8xf32>) -> tensor<2x8xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %flat = tensor.collapse_shape %result [[0, 1]] : tensor<2x8xf32> into tensor<16xf32>
  %count = arith.constant 16 : index
  scf.for %i = %c0 to %count step %c1 {
    %element = tensor.extract %flat[%i] : tensor<16xf32>
    vector.print %element : f32
  }
  return
}
