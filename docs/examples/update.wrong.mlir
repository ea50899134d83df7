func.func @update(%t: memref<8xf32>, %v: f32, %i: index) -> (memref<8xf32>, f32) {
  %new = memref.alloc() : memref<8xf32>
  memref.copy %t, %new : memref<8xf32> to memref<8xf32>
  memref.dealloc %new : memref<8xf32>
  memref.store %v, %new[%i] : memref<8xf32>
  %old = memref.load %t[%i] : memref<8xf32>
  return %new, %old : memref<8xf32>, f32
}
