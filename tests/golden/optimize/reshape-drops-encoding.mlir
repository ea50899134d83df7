// RUN: --bufd-write-in-destination --verify-each
// REFERENCE: valid

// No slice of %whole has the fill's type, so the fill keeps its own destination.
func.func @f(%x: i32, %whole: tensor<8xi32>) -> tensor<8xi32> {
  %empty = tensor.empty() : tensor<2x2xi32, 1 : i64>
  %filled = linalg.fill ins(%x : i32) outs(%empty : tensor<2x2xi32, 1 : i64>) -> tensor<2x2xi32, 1 : i64>
  %flat = tensor.collapse_shape %filled [[0, 1]] : tensor<2x2xi32, 1 : i64> into tensor<4xi32>
  %r = tensor.insert_slice %flat into %whole[0] [4] [1] : tensor<4xi32> into tensor<8xi32>
  return %r : tensor<8xi32>
}
