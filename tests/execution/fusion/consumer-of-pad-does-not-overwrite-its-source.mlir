// The fused op reads %square at two indices, so it needs another buffer.
// EXPECT: 1 3 5 7
func.func @compute(%x: tensor<4xf32>) -> tensor<4xf32> attributes {no_inline} {
  %square_init = tensor.empty() : tensor<4xf32>
  %square = linalg.mul ins(%x, %x : tensor<4xf32>, tensor<4xf32>) outs(%square_init : tensor<4xf32>) -> tensor<4xf32>
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %square low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<4xf32> to tensor<5xf32>
  %previous = tensor.extract_slice %padded[0] [4] [1] : tensor<5xf32> to tensor<4xf32>
  %y_init = tensor.empty() : tensor<4xf32>
  %y = linalg.sub ins(%square, %previous : tensor<4xf32>, tensor<4xf32>) outs(%y_init : tensor<4xf32>) -> tensor<4xf32>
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
