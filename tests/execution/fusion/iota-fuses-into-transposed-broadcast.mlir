// The indices of the producer are renumbered to the loops of the consumer.
// PASSES: --bufd-compact
// OUTPUT-LACKS: (?s)linalg\.generic.*linalg\.generic
// EXPECT: 0 2 6 0 5 12
func.func @compute(%x: tensor<2x3xf32>) -> tensor<2x3xf32> attributes {no_inline} {
  %iota_init = tensor.empty() : tensor<3xf32>
  %iota = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%iota_init : tensor<3xf32>) {
  ^bb0(%out: f32):
    %index = linalg.index 0 : index
    %integer = arith.index_cast %index : index to i32
    %r = arith.sitofp %integer : i32 to f32
    linalg.yield %r : f32
  } -> tensor<3xf32>
  %y_init = tensor.empty() : tensor<2x3xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x, %iota : tensor<2x3xf32>, tensor<3xf32>) outs(%y_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.mulf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

func.func @main() {
  %x = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %result = call @compute(%x) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %flat = tensor.collapse_shape %result [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %count = arith.constant 6 : index
  scf.for %i = %c0 to %count step %c1 {
    %element = tensor.extract %flat[%i] : tensor<6xf32>
    vector.print %element : f32
  }
  return
}
