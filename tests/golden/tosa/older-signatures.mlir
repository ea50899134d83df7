// Ops with the operands and attributes of earlier MLIR versions stay in generic form.
// RUN: --cse
func.func @main() -> tensor<2x2xf32> {
  %0 = "tosa.const"() <{value = dense<1.0> : tensor<4xf32>}> : () -> tensor<4xf32>
  %1 = "tosa.maximum"(%0, %0) <{nan_mode = "IGNORE"}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "tosa.reshape"(%1) <{new_shape = array<i64: 2, 2>}> {test.tag} : (tensor<4xf32>) -> tensor<2x2xf32>
  return %2 : tensor<2x2xf32>
}
