// Only %iota gives the size of the reduction loop.
// PASSES: --bufd-compact
// EXPECT: 3 3
func.func @compute() -> tensor<2xf32> attributes {no_inline} {
  %iota_init = tensor.empty() : tensor<2x3xf32>
  %iota = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%iota_init : tensor<2x3xf32>) {
  ^bb0(%out: f32):
    %index = linalg.index 1 : index
    %integer = arith.index_cast %index : index to i32
    %r = arith.sitofp %integer : i32 to f32
    linalg.yield %r : f32
  } -> tensor<2x3xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<2xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<2xf32>) -> tensor<2xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%iota : tensor<2x3xf32>) outs(%zero : tensor<2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %out, %a : f32
    linalg.yield %r : f32
  } -> tensor<2xf32>
  return %y : tensor<2xf32>
}

func.func @main() {
  %result = call @compute() : () -> tensor<2xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 2 : index
  scf.for %i = %c0 to %count step %c1 {
    %element = tensor.extract %result[%i] : tensor<2xf32>
    vector.print %element : f32
  }
  return
}
