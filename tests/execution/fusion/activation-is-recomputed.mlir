// %hidden is live until the end anyway, so %activation is computed again for its last user.
// PASSES: --bufd-compact
// OUTPUT-HAS: (?s)linalg\.mul .*linalg\.matmul.*linalg\.mul 
// EXPECT: 1 58 0 1
func.func @compute(%x: tensor<2x2xf32>) -> tensor<2x2xf32> attributes {no_inline} {
  %hidden_zero_value = arith.constant 0.0 : f32
  %hidden_zero_init = tensor.empty() : tensor<2x2xf32>
  %hidden_zero = linalg.fill ins(%hidden_zero_value : f32) outs(%hidden_zero_init : tensor<2x2xf32>) -> tensor<2x2xf32>
  %hidden = linalg.matmul ins(%x, %x : tensor<2x2xf32>, tensor<2x2xf32>) outs(%hidden_zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  %activation_init = tensor.empty() : tensor<2x2xf32>
  %activation = linalg.mul ins(%hidden, %hidden : tensor<2x2xf32>, tensor<2x2xf32>) outs(%activation_init : tensor<2x2xf32>) -> tensor<2x2xf32>
  %first_zero_value = arith.constant 0.0 : f32
  %first_zero_init = tensor.empty() : tensor<2x2xf32>
  %first_zero = linalg.fill ins(%first_zero_value : f32) outs(%first_zero_init : tensor<2x2xf32>) -> tensor<2x2xf32>
  %first = linalg.matmul ins(%activation, %x : tensor<2x2xf32>, tensor<2x2xf32>) outs(%first_zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  %second_zero_value = arith.constant 0.0 : f32
  %second_zero_init = tensor.empty() : tensor<2x2xf32>
  %second_zero = linalg.fill ins(%second_zero_value : f32) outs(%second_zero_init : tensor<2x2xf32>) -> tensor<2x2xf32>
  %second = linalg.matmul ins(%first, %x : tensor<2x2xf32>, tensor<2x2xf32>) outs(%second_zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  %third_zero_value = arith.constant 0.0 : f32
  %third_zero_init = tensor.empty() : tensor<2x2xf32>
  %third_zero = linalg.fill ins(%third_zero_value : f32) outs(%third_zero_init : tensor<2x2xf32>) -> tensor<2x2xf32>
  %third = linalg.matmul ins(%second, %first : tensor<2x2xf32>, tensor<2x2xf32>) outs(%third_zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  %gradient_zero_value = arith.constant 0.0 : f32
  %gradient_zero_init = tensor.empty() : tensor<2x2xf32>
  %gradient_zero = linalg.fill ins(%gradient_zero_value : f32) outs(%gradient_zero_init : tensor<2x2xf32>) -> tensor<2x2xf32>
  %gradient = linalg.matmul ins(%third, %activation : tensor<2x2xf32>, tensor<2x2xf32>) outs(%gradient_zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  %y_zero_value = arith.constant 0.0 : f32
  %y_zero_init = tensor.empty() : tensor<2x2xf32>
  %y_zero = linalg.fill ins(%y_zero_value : f32) outs(%y_zero_init : tensor<2x2xf32>) -> tensor<2x2xf32>
  %y = linalg.matmul ins(%gradient, %hidden : tensor<2x2xf32>, tensor<2x2xf32>) outs(%y_zero : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

func.func @main() {
  %x = arith.constant dense<[[1.0, 2.0], [0.0, 1.0]]> : tensor<2x2xf32>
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
