// A transposed producer fuses into a row sum. In another order, the sums would be 1 instead of 0.
// PASSES: --bufd-compact
// OUTPUT-LACKS: (?s)linalg\.generic.*linalg\.generic
// EXPECT: 0 0
func.func @compute(%x: tensor<3x2xf32>) -> tensor<2xf32> attributes {no_inline} {
  %negated_init = tensor.empty() : tensor<2x3xf32>
  %negated = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<3x2xf32>) outs(%negated_init : tensor<2x3xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.negf %a : f32
    linalg.yield %r : f32
  } -> tensor<2x3xf32>
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<2xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<2xf32>) -> tensor<2xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%negated : tensor<2x3xf32>) outs(%zero : tensor<2xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.addf %out, %a : f32
    linalg.yield %r : f32
  } -> tensor<2xf32>
  return %y : tensor<2xf32>
}

func.func @main() {
  %x = arith.constant dense<[[-100000000.0, -1.0], [-1.0, -100000000.0], [100000000.0, 100000000.0]]> : tensor<3x2xf32>
  %result = call @compute(%x) : (tensor<3x2xf32>) -> tensor<2xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 2 : index
  scf.for %i = %c0 to %count step %c1 {
    %element = tensor.extract %result[%i] : tensor<2xf32>
    vector.print %element : f32
  }
  return
}
