// Over-aligned buffers leave callees with a dynamic size, through a branch, as a view and as a tensor.
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @make_aligned(%n: index) -> memref<?xi32> {
  %k1 = arith.constant 1 : i32
  %m = memref.alloc(%n) {alignment = 4096} : memref<?xi32>
  linalg.fill ins(%k1 : i32) outs(%m : memref<?xi32>)
  return %m : memref<?xi32>
}
func.func private @wrap(%c: i1) -> !m attributes {no_inline} {
  %r = scf.if %c -> !m {
    %a = memref.alloc() {alignment = 4096} : !m
    scf.yield %a : !m
  } else {
    %a = memref.alloc() : !m
    scf.yield %a : !m
  }
  return %r : !m
}
func.func private @viewed() -> memref<2x2xi32> attributes {no_inline} {
  %a = memref.alloc() {alignment = 4096} : !m
  %v = memref.expand_shape %a [[0, 1]] output_shape [2, 2] : !m into memref<2x2xi32>
  return %v : memref<2x2xi32>
}
func.func private @as_tensor() -> !t {
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() {alignment = 4096} : !m
  linalg.fill ins(%k1 : i32) outs(%a : !m)
  %t = bufferization.to_tensor %a restrict writable : !m to !t
  return %t : !t
}
func.func @main() {
  %c4 = arith.constant 4 : index
  %c4096 = arith.constant 4096 : index
  %true = arith.constant true
  %m = func.call @make_aligned(%c4) : (index) -> memref<?xi32>
  %p = memref.extract_aligned_pointer_as_index %m : memref<?xi32> -> index
  %r = arith.remui %p, %c4096 : index
  vector.print %r : index
  %w = func.call @wrap(%true) : (i1) -> !m
  %p2 = memref.extract_aligned_pointer_as_index %w : !m -> index
  %r2 = arith.remui %p2, %c4096 : index
  vector.print %r2 : index
  %v = func.call @viewed() : () -> memref<2x2xi32>
  %p3 = memref.extract_aligned_pointer_as_index %v : memref<2x2xi32> -> index
  %r3 = arith.remui %p3, %c4096 : index
  vector.print %r3 : index
  %t = func.call @as_tensor() : () -> !t
  %b = bufferization.to_buffer %t read_only : !t to memref<4xi32, strided<[?], offset: ?>>
  %p4 = memref.extract_aligned_pointer_as_index %b : memref<4xi32, strided<[?], offset: ?>> -> index
  %r4 = arith.remui %p4, %c4096 : index
  vector.print %r4 : index
  return
}
// EXPECT: 0
// EXPECT: 0
// EXPECT: 0
// EXPECT: 0
