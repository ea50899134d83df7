// The users of %square merge first, so it has one user and is computed once.
// PASSES: --bufd-compact
// OUTPUT-LACKS: (?s)linalg\.generic.*linalg\.generic
// EXPECT: 0 12 72 240
func.func @compute(%x: tensor<4xf32>) -> tensor<4xf32> attributes {no_inline} {
  %square_init = tensor.empty() : tensor<4xf32>
  %square = linalg.mul ins(%x, %x : tensor<4xf32>, tensor<4xf32>) outs(%square_init : tensor<4xf32>) -> tensor<4xf32>
  %left_init = tensor.empty() : tensor<4xf32>
  %left = linalg.add ins(%square, %x : tensor<4xf32>, tensor<4xf32>) outs(%left_init : tensor<4xf32>) -> tensor<4xf32>
  %right_init = tensor.empty() : tensor<4xf32>
  %right = linalg.sub ins(%square, %x : tensor<4xf32>, tensor<4xf32>) outs(%right_init : tensor<4xf32>) -> tensor<4xf32>
  %y_init = tensor.empty() : tensor<4xf32>
  %y = linalg.mul ins(%left, %right : tensor<4xf32>, tensor<4xf32>) outs(%y_init : tensor<4xf32>) -> tensor<4xf32>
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
