// Reading %sum after its update would need a copy.
// PASSES: --bufd-compact
// OUTPUT-LACKS: memref\.copy
// EXPECT: 7 10 15 22
func.func @compute(%x: tensor<2x2xf32>) -> tensor<2x2xf32> attributes {no_inline} {
  %zero_value = arith.constant 0.0 : f32
  %zero_init = tensor.empty() : tensor<2x2xf32>
  %zero = linalg.fill ins(%zero_value : f32) outs(%zero_init : tensor<2x2xf32>) -> tensor<2x2xf32>
  %sum = linalg.matmul ins(%x, %x : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  %negated_init = tensor.empty() : tensor<2x2xf32>
  %negated = linalg.negf ins(%sum : tensor<2x2xf32>) outs(%negated_init : tensor<2x2xf32>) -> tensor<2x2xf32>
  %updated = linalg.matmul ins(%x, %x : tensor<2x2xf32>, tensor<2x2xf32>) outs(%sum : tensor<2x2xf32>) -> tensor<2x2xf32>
  %y_init = tensor.empty() : tensor<2x2xf32>
  %y = linalg.add ins(%negated, %updated : tensor<2x2xf32>, tensor<2x2xf32>) outs(%y_init : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

func.func @main() {
  %x = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %result = call @compute(%x) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %flat = tensor.collapse_shape %result [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  %count = arith.constant 4 : index
  scf.for %i = %c0 to %count step %c1 {
    %element = tensor.extract %flat[%i] : tensor<4xf32>
    vector.print %element : f32
  }
  return
}
