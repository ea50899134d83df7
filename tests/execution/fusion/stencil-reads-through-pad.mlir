// The padded tensor is never allocated.
// PASSES: --bufd-compact
// OUTPUT-LACKS: (?s)linalg\.generic.*linalg\.generic
// OUTPUT-LACKS: memref<6xf32>
// EXPECT: 6 -2 -5
func.func @compute(%x: tensor<4xf32>) -> tensor<3xf32> attributes {no_inline} {
  %padded = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    %nine = arith.constant 9.0 : f32
    tensor.yield %nine : f32
  } : tensor<4xf32> to tensor<6xf32>
  %even = tensor.extract_slice %padded[0] [3] [2] : tensor<6xf32> to tensor<3xf32>
  %tail = tensor.extract_slice %padded[3] [3] [1] : tensor<6xf32> to tensor<3xf32>
  %y_init = tensor.empty() : tensor<3xf32>
  %y = linalg.sub ins(%even, %tail : tensor<3xf32>, tensor<3xf32>) outs(%y_init : tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

func.func @main() {
  %x = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %result = call @compute(%x) : (tensor<4xf32>) -> tensor<3xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 3 : index
  scf.for %i = %c0 to %count step %c1 {
    %element = tensor.extract %result[%i] : tensor<3xf32>
    vector.print %element : f32
  }
  return
}
