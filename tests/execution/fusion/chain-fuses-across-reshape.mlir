// The consumer reads the same reshape of the input of the producer.
// PASSES: --bufd-compact
// OUTPUT-LACKS: (?s)linalg\.generic.*linalg\.generic
// EXPECT: 2 8 18 32 50 72
func.func @compute(%x: tensor<6xf32>) -> tensor<2x3xf32> attributes {no_inline} {
  %square_init = tensor.empty() : tensor<6xf32>
  %square = linalg.mul ins(%x, %x : tensor<6xf32>, tensor<6xf32>) outs(%square_init : tensor<6xf32>) -> tensor<6xf32>
  %matrix = tensor.expand_shape %square [[0, 1]] output_shape [2, 3] : tensor<6xf32> into tensor<2x3xf32>
  %y_init = tensor.empty() : tensor<2x3xf32>
  %y = linalg.add ins(%matrix, %matrix : tensor<2x3xf32>, tensor<2x3xf32>) outs(%y_init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %y : tensor<2x3xf32>
}

func.func @main() {
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>
  %result = call @compute(%x) : (tensor<6xf32>) -> tensor<2x3xf32>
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
