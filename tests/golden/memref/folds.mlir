// RUN: --canonicalize
// REFERENCE: valid

!m = memref<8xf32>
!dense = memref<8xf32, strided<[1]>>
!any = memref<?xf32>
!loose = memref<?xf32, strided<[?], offset: ?>>
!part = memref<4xf32, strided<[1], offset: ?>>
!square = memref<2x2xf32, strided<[2, 1], offset: ?>>

// Only the buffer that is itself stored stays.
func.func @dead_allocations(%s: f32, %n: index, %box: memref<!m>) {
  %c0 = arith.constant 0 : index
  %heap = memref.alloc(%n) : !any
  %size = memref.dim %heap, %c0 : !any
  memref.store %s, %heap[%size] : !any
  memref.dealloc %heap : !any
  %stack = memref.alloca() : !m
  %cast = memref.cast %stack : !m to !loose
  memref.store %s, %cast[%n] : !loose
  %kept = memref.alloc() : !m
  memref.store %kept, %box[] : memref<!m>
  return
}

func.func @constant_sizes(%n: index) -> (memref<?x?xf32>, !any) {
  %c3 = arith.constant 3 : index
  %negative = arith.constant -1 : index
  %0 = memref.alloc(%n, %c3) : memref<?x?xf32>
  %1 = memref.alloc(%negative) : !any
  return %0, %1 : memref<?x?xf32>, !any
}

// Only the copy between different offsets stays.
func.func @self_copies(%m: !m, %none: memref<0xf32>, %any: !any, %i: index, %j: index) {
  memref.copy %m, %m : !m to !m
  memref.copy %none, %any : memref<0xf32> to !any
  %a = memref.subview %m[%i] [4] [1] : !m to !part
  %b = memref.subview %m[%i] [4] [1] : !m to !part
  %c = memref.subview %m[%j] [4] [1] : !m to !part
  memref.copy %a, %b : !part to !part
  %split = memref.expand_shape %a [[0, 1]] output_shape [2, 2] : !part into !square
  %joined = memref.collapse_shape %split [[0, 1]] : !square into !part
  memref.copy %joined, %b : !part to !part
  memref.copy %a, %c : !part to !part
  return
}

func.func @casts_into_users(%m: !m, %other: !m, %n: index) -> (f32, !loose, index) {
  %c2 = arith.constant 2 : index
  %cast = memref.cast %m : !m to !loose
  %unranked = memref.cast %other : !m to memref<*xf32>
  %0 = memref.load %cast[%n] : !loose
  memref.copy %cast, %unranked : !loose to memref<*xf32>
  %1 = memref.subview %cast[%c2] [%c2] [1] : !loose to !loose
  %2 = memref.rank %unranked : memref<*xf32>
  memref.dealloc %cast : !loose
  return %0, %1, %2 : f32, !loose, index
}

// The cast adds knowledge, and the copy would not verify without its casts.
func.func @casts_that_stay(%loose: !loose, %m: !m, %short: memref<2xf32>, %n: index) -> f32 {
  %precise = memref.cast %loose : !loose to !m
  %0 = memref.load %precise[%n] : !m
  %a = memref.cast %m : !m to !any
  %b = memref.cast %short : memref<2xf32> to !any
  memref.copy %a, %b : !any to !any
  return %0 : f32
}

func.func @identity_views(%m: !m) -> (!dense, !dense, !m) {
  %0 = memref.subview %m[0] [8] [1] : !m to !dense
  %1 = memref.transpose %m (i) -> (i) : !m to !dense
  %2 = memref.collapse_shape %m [[0]] : !m into !m
  return %0, %1, %2 : !dense, !dense, !m
}

// The stride says that the subview keeps the first dimension.
func.func @dropped_dimension(%grid: memref<4x6xf32>, %n: index) -> memref<1xf32, strided<[6], offset: ?>> {
  %c1 = arith.constant 1 : index
  %0 = memref.subview %grid[%c1, %c1] [1, 1] [1, 1] : memref<4x6xf32> to memref<1xf32, strided<[6], offset: ?>>
  return %0 : memref<1xf32, strided<[6], offset: ?>>
}

func.func @metadata(%part: !part) -> (index, index, index, !loose) {
  %cast = memref.cast %part : !part to !loose
  %base, %offset, %size, %stride = memref.extract_strided_metadata %cast : !loose -> memref<f32>, index, index, index
  %again = memref.reinterpret_cast %base to offset: [%offset], sizes: [%size], strides: [%stride] : memref<f32> to !loose
  return %offset, %size, %stride, %again : index, index, index, !loose
}
