// RUN: --split-input-file
// Each case is invalid.
func.func @f() {
  %0 = memref.alloc() : memref<?xf32>
  return
}
// -----
func.func @f() {
  %0 = memref.alloca() : memref<4xf32, strided<[?]>>
  return
}
// -----
func.func @f() {
  %0 = memref.alloc() {alignment = 3} : memref<4xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %0 = memref.realloc %m : memref<4x6xf32> to memref<4x6xf32>
  return
}
// -----
func.func @f() {
  %0 = memref.alloca_scope -> f32 { }
  return
}
// -----
memref.global @g : memref<?xf32>
// -----
memref.global @g : memref<f32> = 1.0
// -----
func.func @f() {
  %0 = memref.get_global @f : memref<4xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %n: index) {
  %0 = memref.load %m[%n] : memref<4x6xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %row: memref<4xf32>) {
  memref.copy %m, %row : memref<4x6xf32> to memref<4xf32>
  return
}
// -----
func.func @f(%row: memref<4xf32>, %n: index) {
  memref.prefetch %row[%n], read, locality<4>, data : memref<4xf32>
  return
}
// -----
func.func @f(%row: memref<4xf32>, %n: index, %s: f32) {
  %0 = memref.atomic_rmw addi %s, %row[%n] : (f32, memref<4xf32>) -> f32
  return
}
// -----
func.func @f(%row: memref<4xf32>, %n: index, %s: f32) {
  %0 = memref.generic_atomic_rmw %row[%n] : memref<4xf32> { memref.atomic_yield %s : f32 }
  return
}
// -----
func.func @f(%m: memref<4x6xf32>, %row: memref<4xf32>, %n: index) {
  memref.dma_start %m[%n], %row[%n], %n, %row[%n] : memref<4x6xf32>, memref<4xf32>, memref<4xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %0 = memref.cast %m : memref<4x6xf32> to memref<4x6xf32, strided<[8, 1]>>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %0 = memref.memory_space_cast %m : memref<4x6xf32> to memref<?x6xf32, 1>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %0 = memref.reinterpret_cast %m to offset: [2], sizes: [4], strides: [1] : memref<4x6xf32> to memref<4xf32>
  return
}
// -----
func.func @f(%row: memref<4xf32>, %n: index) {
  %0 = memref.view %row[%n][] : memref<4xf32> to memref<4xf32>
  return
}
// -----
func.func @f(%n: index, %bytes: memref<64xi8>) {
  %0 = memref.view %bytes[%n][%n] : memref<64xi8> to memref<4xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %0 = memref.subview %m[0, 0] [4, 1] [1, 1] : memref<4x6xf32> to memref<4xf32>
  return
}
// -----
func.func @f(%row: memref<4xf32>) {
  %0 = memref.subview %row[4] [1] [1] : memref<4xf32> to memref<f32, strided<[], offset: 4>>
  return
}
// -----
func.func @f(%gaps: memref<4x6xf32, strided<[8, 1]>>) {
  %0 = memref.collapse_shape %gaps [[0, 1]] : memref<4x6xf32, strided<[8, 1]>> into memref<24xf32, strided<[1]>>
  return
}
// -----
func.func @f(%row: memref<4xf32>) {
  %0 = memref.expand_shape %row [[0, 1]] output_shape [4, 1] : memref<4xf32> into memref<2x2xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<4x6xf32> to memref<4x6xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<4x6xf32> to memref<6x4xf32>
  return
}
// -----
func.func @f(%row: memref<4xf32>) {
  %0:2 = memref.extract_strided_metadata %row : memref<4xf32> -> memref<f32>, index
  return
}
