// RUN:
// REFERENCE: valid
// Before MLIR 19, expand_shape had no output_shape.
func.func @f(%t: tensor<6xf32>, %m: memref<6xf32>) {
  %0 = tensor.expand_shape %t [[0, 1]] : tensor<6xf32> into tensor<2x3xf32>
  %1 = memref.expand_shape %m [[0, 1]] {note} : memref<6xf32> into memref<3x2xf32>
  %2 = "tensor.expand_shape"(%t) {reassociation = [[0, 1]]} : (tensor<6xf32>) -> tensor<1x6xf32>
  return
}
