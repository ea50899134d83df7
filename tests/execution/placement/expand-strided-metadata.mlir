// Views with static and dynamic entries read the same elements after expand-strided-metadata, and
// deallocation still finds their allocations.
// PASSES: --expand-strided-metadata --ownership-based-buffer-deallocation --buffer-deallocation-simplification --bufferization-lower-deallocations
// OUTPUT-LACKS: memref\.(subview|expand_shape|collapse_shape)|affine\.apply
// EXPECT: 29 23 35 28 10 7 2 16 3 5
func.func private @print_views(%m: memref<?x?xindex, strided<[?, ?], offset: ?>>, %one: index, %two: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %s = memref.subview %m[%one, 1] [%two, 3] [2, %two] : memref<?x?xindex, strided<[?, ?], offset: ?>> to memref<?x3xindex, strided<[?, ?], offset: ?>>
  %0 = memref.load %s[%c1, %c2] : memref<?x3xindex, strided<[?, ?], offset: ?>>
  vector.print %0 : index
  %row = memref.subview %m[2, 0] [1, 8] [1, 1] : memref<?x?xindex, strided<[?, ?], offset: ?>> to memref<8xindex, strided<[?], offset: ?>>
  %e = memref.expand_shape %row [[0, 1]] output_shape [2, 4] : memref<8xindex, strided<[?], offset: ?>> into memref<2x4xindex, strided<[?, ?], offset: ?>>
  %c3 = arith.constant 3 : index
  %1 = memref.load %e[%c1, %c3] : memref<2x4xindex, strided<[?, ?], offset: ?>>
  vector.print %1 : index
  // The inner size is 1 at run time, so the collapsed stride is the outer one.
  %column = memref.subview %m[2, 3] [3, %one] [1, 1] : memref<?x?xindex, strided<[?, ?], offset: ?>> to memref<3x?xindex, strided<[?, ?], offset: ?>>
  %flat = memref.collapse_shape %column [[0, 1]] : memref<3x?xindex, strided<[?, ?], offset: ?>> into memref<?xindex, strided<[?], offset: ?>>
  %2 = memref.load %flat[%c2] : memref<?xindex, strided<[?], offset: ?>>
  vector.print %2 : index
  return
}

func.func private @get_row(%n: index) -> memref<?xindex, strided<[1], offset: ?>> {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %m = memref.alloc(%n, %n) : memref<?x?xindex>
  memref.store %c5, %m[%c1, %c1] : memref<?x?xindex>
  %row = memref.subview %m[1, 0] [1, %n] [1, 1] : memref<?x?xindex> to memref<?xindex, strided<[1], offset: ?>>
  return %row : memref<?xindex, strided<[1], offset: ?>>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  %c48 = arith.constant 48 : index
  %m = memref.alloc(%c6, %c8) : memref<?x?xindex>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xindex> into memref<?xindex>
  scf.for %i = %c0 to %c48 step %c1 {
    memref.store %i, %flat[%i] : memref<?xindex>
  }
  %cast = memref.cast %m : memref<?x?xindex> to memref<?x?xindex, strided<[?, ?], offset: ?>>
  call @print_views(%cast, %c1, %c2) : (memref<?x?xindex, strided<[?, ?], offset: ?>>, index, index) -> ()
  %cube = memref.expand_shape %flat [[0, 1, 2]] output_shape [2, %c3, 8] : memref<?xindex> into memref<2x?x8xindex>
  %c4 = arith.constant 4 : index
  %0 = memref.load %cube[%c1, %c0, %c4] : memref<2x?x8xindex>
  vector.print %0 : index
  %element = memref.subview %m[1, 2] [1, 1] [1, 1] : memref<?x?xindex> to memref<index, strided<[], offset: ?>>
  %unit = memref.expand_shape %element [] output_shape [1, 1] : memref<index, strided<[], offset: ?>> into memref<1x1xindex, strided<[1, 1], offset: ?>>
  %1 = memref.load %unit[%c0, %c0] : memref<1x1xindex, strided<[1, 1], offset: ?>>
  vector.print %1 : index
  %s = memref.subview %cast[0, 7] [2, 1] [2, 3] : memref<?x?xindex, strided<[?, ?], offset: ?>> to memref<2x1xindex, strided<[?, ?], offset: ?>>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %s : memref<2x1xindex, strided<[?, ?], offset: ?>> -> memref<index>, index, index, index, index, index
  vector.print %offset : index
  vector.print %sizes#0 : index
  vector.print %strides#0 : index
  vector.print %strides#1 : index
  %row = call @get_row(%c3) : (index) -> memref<?xindex, strided<[1], offset: ?>>
  %2 = memref.load %row[%c1] : memref<?xindex, strided<[1], offset: ?>>
  vector.print %2 : index
  return
}
