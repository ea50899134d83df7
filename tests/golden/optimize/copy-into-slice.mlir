// RUN: --bufd-default=function-boundary-type-conversion=identity-layout-map
// REFERENCE: valid

// %row has another user, so the op that adds the unit dimension stays, and writes the slice itself.
func.func @append(%history: tensor<4x8xf32>, %state: tensor<8xf32>, %i: index) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty() : tensor<8xf32>
  %row = linalg.exp ins(%state : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %unit = tensor.empty() : tensor<1x8xf32>
  %expanded = linalg.broadcast ins(%row : tensor<8xf32>) outs(%unit : tensor<1x8xf32>) dimensions = [0]
  %updated = tensor.insert_slice %expanded into %history[%i, 0] [1, 8] [1, 1] : tensor<1x8xf32> into tensor<4x8xf32>
  %first = tensor.extract %updated[%c0, %c0] : tensor<4x8xf32>
  %last = tensor.extract %row[%c0] : tensor<8xf32>
  return %first, %last : f32, f32
}
