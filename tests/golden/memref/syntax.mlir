// RUN:
// RUN: --mlir-print-op-generic
// REFERENCE: same

!m = memref<4x6xf32>
!column = memref<4xf32, strided<[6], offset: ?>>

memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.5]> {alignment = 64}
memref.global @state : memref<2xi32> = uninitialized
memref.global "public" @elsewhere : memref<f32, 1>

func.func @lifetimes(%n: index, %s: f32) {
  %0 = memref.alloc(%n) {alignment = 16} : memref<?xf32>
  %1 = memref.alloca()[%n] : memref<4xf32, strided<[1], offset: ?>>
  %2 = memref.realloc %0(%n) : memref<?xf32> to memref<?xf32>
  %3 = memref.realloc %2 {alignment = 8} : memref<?xf32> to memref<8xf32>
  memref.dealloc %3 : memref<8xf32>
  %4 = memref.alloca_scope -> f32 { memref.alloca_scope.return %s : f32 } {note}
  memref.alloca_scope { %inner = memref.alloca() : memref<f32> }
  %5 = memref.get_global @table : memref<2xf32> {note}
  return
}

func.func @accesses(%m: !m, %any: memref<*xf32>, %tag: memref<i32>, %n: index, %s: f32) {
  %0 = memref.load %m[%n, %n] {nontemporal = true} : !m
  memref.store %s, %m[%n, %n] {alignment = 4, nontemporal = false} : !m
  memref.copy %m, %any : !m to memref<*xf32>
  memref.prefetch %m[%n, %n], read, locality<3>, data : !m
  memref.prefetch %m[%n, %n], write, locality<0>, instr : !m
  %1 = memref.atomic_rmw maxnumf %s, %m[%n, %n] : (f32, !m) -> f32
  %2 = memref.generic_atomic_rmw %m[%n, %n] : !m {
  ^bb0(%old: f32):
    memref.atomic_yield %old : f32
  } {note}
  memref.dma_start %m[%n, %n], %m[%n, %n], %n, %tag[] : !m, !m, memref<i32>
  memref.dma_start %m[%n, %n], %m[%n, %n], %n, %tag[], %n, %n : !m, !m, memref<i32>
  memref.dma_wait %tag[], %n : memref<i32>
  return
}

func.func @views(%m: !m, %bytes: memref<64xi8>, %shape: memref<1xindex>, %one: memref<f32>, %n: index) {
  %0 = memref.cast %m : !m to memref<*xf32>
  %1 = memref.memory_space_cast %m : !m to memref<4x6xf32, 1>
  %2 = memref.reinterpret_cast %0 to offset: [%n], sizes: [4], strides: [6] : memref<*xf32> to !column
  %3 = memref.view %bytes[%n][%n] : memref<64xi8> to memref<?x2xf32>
  %4 = memref.assume_alignment %m, 16 : !m
  %5:2 = memref.distinct_objects %m, %bytes : !m, memref<64xi8>
  %6 = memref.subview %m[0, %n] [4, 1] [1, 1] : !m to !column
  %7 = memref.subview %m[1, 2] [1, 1] [1, 1] : !m to memref<1xf32, strided<[6], offset: 8>>
  %8 = memref.subview %m[1, 2] [1, 1] [1, 1] : !m to memref<1xf32, affine_map<(i) -> (i + 8)>>
  %9 = memref.reshape %m(%shape) : (!m, memref<1xindex>) -> memref<24xf32>
  %10 = memref.expand_shape %6 [[0, 1]] output_shape [2, 2] : !column into memref<2x2xf32, strided<[12, 6], offset: ?>>
  %11 = memref.collapse_shape %10 [[0, 1]] : memref<2x2xf32, strided<[12, 6], offset: ?>> into !column
  %12 = memref.transpose %m (i, j) -> (j, i) {note} : !m to memref<6x4xf32, strided<[1, 6]>>
  %13 = memref.dim %m, %n : !m
  %14 = memref.rank %0 : memref<*xf32>
  %15 = memref.extract_aligned_pointer_as_index %m : !m -> index
  %16:6 = memref.extract_strided_metadata %m : !m -> memref<f32>, index, index, index, index, index
  %17:4 = memref.extract_strided_metadata %6 : !column -> memref<f32>, index, index, index
  %18:2 = memref.extract_strided_metadata %one : memref<f32> -> memref<f32>, index
  %19 = memref.subview %bytes[0] [8] [1] : memref<64xi8> to memref<8xi8, strided<[1]>>
  %20 = memref.expand_shape %19 [[0, 1]] output_shape [2, 4] : memref<8xi8, strided<[1]>> into memref<2x4xi8>
  return
}
