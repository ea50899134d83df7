// RUN: --split-input-file
// Each case is invalid.
func.func @f(%n: index) {
  %0 = tensor.empty(%n) : tensor<4xf32>
  return
}
// -----
func.func @f(%s: f32) {
  %0 = tensor.splat %s : tensor<?xf32>
  return
}
// -----
func.func @f(%s: f32) {
  %0 = tensor.from_elements %s : tensor<4xf32>
  return
}
// -----
func.func @f(%s: f32) {
  %0 = tensor.generate { tensor.yield %s : f32 } : tensor<4xf32>
  return
}
// -----
func.func @f(%n: index) {
  %0 = tensor.generate { tensor.yield %n : index } : tensor<f32>
  return
}
// -----
func.func @f(%v: tensor<4xf32>, %s: f32) {
  %0 = tensor.pad %v low[1, 1] high[1] { ^bb0(%x: index): tensor.yield %s : f32 } : tensor<4xf32> to tensor<?xf32>
  return
}
// -----
func.func @f(%v: tensor<4xf32>, %s: f32) {
  %0 = tensor.pad %v low[1] high[1] { ^bb0(%x: index): tensor.yield %s : f32 } : tensor<4xf32> to tensor<?xf32>
  return
}
// -----
func.func @f(%v: tensor<4xf32>) {
  %0 = tensor.concat dim(1) %v : (tensor<4xf32>) -> tensor<4xf32>
  return
}
// -----
func.func @f(%v: tensor<4xf32>) {
  %0 = tensor.concat dim(0) %v, %v : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %sq: tensor<4x4xf32>) {
  %0 = tensor.concat dim(0) %t, %sq : (tensor<4x6xf32>, tensor<4x4xf32>) -> tensor<8x?xf32>
  return
}
// -----
func.func @f(%v: tensor<4xf32>) {
  %0 = tensor.bitcast %v : tensor<4xf32> to tensor<4xi8>
  return
}
// -----
func.func @f(%v: tensor<4xf32>) {
  %0 = tensor.cast %v : tensor<4xf32> to tensor<5xf32>
  return
}
// -----
func.func @f(%n: index, %one: tensor<f32>) {
  %0 = tensor.dim %one, %n : tensor<f32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %ints: tensor<4xi32>) {
  %0 = tensor.reshape %t(%ints) : (tensor<4x6xf32>, tensor<4xi32>) -> tensor<24xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<4x6xf32> into tensor<24xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<?xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  %0 = tensor.collapse_shape %t [] : tensor<4x6xf32> into tensor<f32>
  return
}
// -----
func.func @f(%d: tensor<?xf32>) {
  %0 = tensor.expand_shape %d [[0, 1]] : tensor<?xf32> into tensor<?x2xf32>
  return
}
// -----
func.func @f(%v: tensor<4xf32>) {
  %0 = tensor.expand_shape %v [[0, 1]] output_shape [4] : tensor<4xf32> into tensor<2x2xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %n: index) {
  %0 = tensor.extract %t[%n] : tensor<4x6xf32>
  return
}
// -----
func.func @f(%v: tensor<4xf32>, %s: f32) {
  %0 = tensor.insert %s into %v[] : tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  %0 = tensor.extract_slice %t[0] [4] [1] : tensor<4x6xf32> to tensor<4xf32>
  return
}
// -----
func.func @f(%v: tensor<4xf32>) {
  %0 = tensor.extract_slice %v[1] [2] [3] : tensor<4xf32> to tensor<2xf32>
  return
}
// -----
func.func @f(%d: tensor<?xf32>) {
  %0 = tensor.extract_slice %d[-1] [4] [1] : tensor<?xf32> to tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>) {
  %0 = tensor.insert_slice %v into %t[0, 0] [2, 2] [1, 1] : tensor<4xf32> into tensor<4x6xf32>
  return
}
// -----
func.func @f(%d: tensor<?xf32>, %n: index) {
  %0 = "tensor.extract_slice"(%d, %n) <{operandSegmentSizes = array<i32: 1, 0, 0, 1>, static_offsets = array<i64: 0>,
      static_sizes = array<i64: 4>, static_strides = array<i64: 1>}> : (tensor<?xf32>, index) -> tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %ints: tensor<4xi32>) {
  %0 = tensor.gather %t[%ints] gather_dims([0]) : (tensor<4x6xf32>, tensor<4xi32>) -> tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>, %ints: tensor<4xi32>) {
  %0 = tensor.scatter %v into %t[%ints] scatter_dims([0]) : (tensor<4xf32>, tensor<4x6xf32>, tensor<4xi32>) -> tensor<4x6xf32>
  return
}
