// In one body, LLVM could contract the two ops to a fused multiply-add.
// PASSES: --bufd-compact
// OUTPUT-HAS: (?s)arith\.mulf.*linalg\.generic.*arith\.addf
// EXPECT: 2 6 12 20
func.func @compute(%x: tensor<4xf32>) -> tensor<4xf32> attributes {no_inline} {
  %square_init = tensor.empty() : tensor<4xf32>
  %square = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%square_init : tensor<4xf32>) {
  ^bb0(%a: f32, %out: f32):
    %r = arith.mulf %a, %a fastmath<contract> : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  %y_init = tensor.empty() : tensor<4xf32>
  %y = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%square, %x : tensor<4xf32>, tensor<4xf32>) outs(%y_init : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %r = arith.addf %a, %b fastmath<contract> : f32
    linalg.yield %r : f32
  } -> tensor<4xf32>
  return %y : tensor<4xf32>
}

func.func @main() {
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %result = call @compute(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 4 : index
  scf.for %i = %c0 to %count step %c1 {
    %element = tensor.extract %result[%i] : tensor<4xf32>
    vector.print %element : f32
  }
  return
}
