// RUN: --bufd-default
// RUN: --bufd-default=function-boundary-type-conversion=identity-layout-map
// REFERENCE: valid

// Writing in place would add a copy where collapsing the place again is no view. With identity layouts, that is so
// only for @column.
func.func @argument(%x: i32, %whole: tensor<8xi32>, %i: index) -> i32 {
  %empty = tensor.empty() : tensor<2x2xi32>
  %filled = linalg.fill ins(%x : i32) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  %flat = tensor.collapse_shape %filled [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %r = tensor.insert_slice %flat into %whole[0] [4] [1] : tensor<4xi32> into tensor<8xi32>
  %element = tensor.extract %r[%i] : tensor<8xi32>
  return %element : i32
}

func.func @carried(%x: i32, %whole: tensor<8xi32>, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%t = %whole) -> tensor<8xi32> {
    %empty = tensor.empty() : tensor<2x2xi32>
    %filled = linalg.fill ins(%x : i32) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
    %flat = tensor.collapse_shape %filled [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
    %next = tensor.insert_slice %flat into %t[%i] [4] [1] : tensor<4xi32> into tensor<8xi32>
    scf.yield %next : tensor<8xi32>
  }
  %element = tensor.extract %r[%c0] : tensor<8xi32>
  return %element : i32
}

func.func @column(%x: i32, %whole: tensor<4x8xi32>, %i: index) -> i32 {
  %left = tensor.extract_slice %whole[0, 0] [4, 2] [1, 1] : tensor<4x8xi32> to tensor<4x2xi32>
  %empty = tensor.empty() : tensor<4xi32>
  %filled = linalg.fill ins(%x : i32) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %square = tensor.expand_shape %filled [[0, 1]] output_shape [2, 2] : tensor<4xi32> into tensor<2x2xi32>
  %r = tensor.insert_slice %square into %left[0, 0] [2, 2] [1, 1] : tensor<2x2xi32> into tensor<4x2xi32>
  %element = tensor.extract %r[%i, %i] : tensor<4x2xi32>
  return %element : i32
}
