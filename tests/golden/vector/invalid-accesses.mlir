// RUN: --split-input-file
func.func @load_rank(%m: memref<16xf32>, %i: index) {
  %v = vector.load %m[%i] : memref<16xf32>, vector<2x4xf32>
  return
}
// -----
func.func @store_rank(%m: memref<f32>, %v: vector<1xf32>) {
  vector.store %v, %m[] : memref<f32>, vector<1xf32>
  return
}
// -----
func.func @store_stride(%m: memref<16xf32, strided<[2]>>, %v: vector<4xf32>, %i: index) {
  vector.store %v, %m[%i] : memref<16xf32, strided<[2]>>, vector<4xf32>
  return
}
