// RUN: --split-input-file
// Each case is invalid.
func.func @f(%s: f32, %a: vector<4xf32>) {
  %0 = vector.contract {indexing_maps = [], iterator_types = ["reduction"]} %a, %a, %s : vector<4xf32>, vector<4xf32> into f32
  return
}
// -----
func.func @f(%a: vector<4xf32>, %w: vector<2x4xf32>) {
  %0 = vector.outerproduct %w, %a : vector<2x4xf32>, vector<4xf32>
  return
}
// -----
func.func @f(%a: vector<4xf32>) {
  %0 = vector.reduction <xor>, %a : vector<4xf32> into f32
  return
}
// -----
func.func @f(%a: vector<4xf32>, %w: vector<2x4xf32>) {
  %0 = vector.multi_reduction <add>, %w, %a [1] : vector<2x4xf32> to vector<4xf32>
  return
}
// -----
func.func @f(%a: vector<4xf32>, %w: vector<2x4xf32>) {
  %0:2 = vector.scan <add>, %w, %a {inclusive = true, reduction_dim = 2} : vector<2x4xf32>, vector<4xf32>
  return
}
// -----
func.func @f(%w: vector<2x4xf32>) {
  %0 = vector.broadcast %w : vector<2x4xf32> to vector<4xf32>
  return
}
// -----
func.func @f(%w: vector<2x4xf32>) {
  %0 = vector.shape_cast %w : vector<2x4xf32> to vector<4xf32>
  return
}
// -----
func.func @f(%a: vector<4xf32>) {
  %0 = vector.bitcast %a : vector<4xf32> to vector<4xi8>
  return
}
// -----
func.func @f(%w: vector<2x4xf32>) {
  %0 = vector.transpose %w, [1, 0] : vector<2x4xf32> to vector<2x4xf32>
  return
}
// -----
func.func @f(%a: vector<4xf32>) {
  %0 = vector.shuffle %a, %a [8] : vector<4xf32>, vector<4xf32>
  return
}
// -----
func.func @f(%a: vector<4xf32>) {
  %0 = vector.interleave %a, %a : vector<4xf32> -> vector<4xf32>
  return
}
// -----
func.func @f(%w: vector<2x4xf32>) {
  %0 = vector.extract %w[2] : vector<4xf32> from vector<2x4xf32>
  return
}
// -----
func.func @f(%s: f32, %w: vector<2x4xf32>) {
  %0 = vector.insert %s, %w [0] : f32 into vector<2x4xf32>
  return
}
// -----
func.func @f(%s: f32) {
  %0 = vector.from_elements %s : vector<4xf32>
  return
}
// -----
func.func @f(%a: vector<4xf32>) {
  %0 = vector.scalable.extract %a[0] : vector<4xf32> from vector<4xf32>
  return
}
// -----
func.func @f(%a: vector<4xf32>) {
  %0 = vector.extract_strided_slice %a {offsets = [1], sizes = [4], strides = [1]} : vector<4xf32> to vector<4xf32>
  return
}
// -----
func.func @f(%a: vector<4xf32>, %w: vector<2x4xf32>) {
  %0 = vector.insert_strided_slice %a, %w {offsets = [0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
  return
}
// -----
func.func @f(%n: index, %bytes: memref<64xi8>) {
  %0 = vector.load %bytes[%n] : memref<64xi8>, vector<4xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %n: index, %w: vector<2x4xf32>, %k: vector<4xi1>) {
  vector.maskedstore %m[%n, %n], %k, %w : memref<4x6xf32>, vector<4xi1>, vector<2x4xf32>
  return
}
// -----
func.func @f(%v: tensor<4xf32>, %n: index, %a: vector<4xf32>, %k: vector<4xi1>) {
  vector.scatter %v[%n] [%a], %k, %a : tensor<4xf32>, vector<4xf32>, vector<4xi1>, vector<4xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %0 = vector.type_cast %m : memref<4x6xf32> to memref<vector<2x4xf32>>
  return
}
// -----
func.func @f(%row: memref<4xf32>, %n: index, %s: f32) {
  %0 = vector.transfer_read %row[%n], %s : memref<4xf32>, vector<2x4xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %n: index, %s: f32) {
  %0 = vector.transfer_read %m[%n], %s : memref<4x6xf32>, vector<4xf32>
  return
}
// -----
func.func @f(%row: memref<4xf32>, %n: index, %s: f32) {
  %0 = vector.transfer_read %row[%n], %s {in_bounds = [true, true]} : memref<4xf32>, vector<4xf32>
  return
}
// -----
func.func @f(%row: memref<4xf32>, %n: index, %a: vector<4xf32>) {
  vector.transfer_write %a, %row[%n] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<4xf32>
  return
}
// -----
func.func @f() {
  %0 = vector.constant_mask [5] : vector<4xi1>
  return
}
// -----
func.func @f(%n: index) {
  %0 = vector.create_mask %n, %n : vector<4xi1>
  return
}
// -----
func.func @f(%a: vector<4xf32>, %k: vector<4xi1>) {
  %0 = vector.mask %k { arith.negf %a : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}
