// Over-aligned temporaries are allocated in a loop, swapped, and follow dead buffers of the same size.
func.func private @print_misalignment(%m: memref<?xi32>) attributes {no_inline} {
  %c4096 = arith.constant 4096 : index
  %p = memref.extract_aligned_pointer_as_index %m : memref<?xi32> -> index
  %r = arith.remui %p, %c4096 : index
  vector.print %r : index
  return
}
func.func @run(%n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %a = memref.alloc(%n) : memref<?xi32>
  memref.store %k1, %a[%c0] : memref<?xi32>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %a) -> memref<?xi32> {
    %new = memref.alloc(%n) {alignment = 4096} : memref<?xi32>
    %v = memref.load %old[%c0] : memref<?xi32>
    memref.store %v, %new[%c0] : memref<?xi32>
    func.call @print_misalignment(%new) : (memref<?xi32>) -> ()
    scf.yield %new : memref<?xi32>
  }
  %v = memref.load %r[%c0] : memref<?xi32>
  vector.print %v : i32
  %b = memref.alloc() {alignment = 4096} : memref<5xi32>
  %s = memref.cast %b : memref<5xi32> to memref<?xi32>
  %g = memref.realloc %b {alignment = 4096} : memref<5xi32> to memref<50xi32>
  %t = memref.cast %g : memref<50xi32> to memref<?xi32>
  func.call @print_misalignment(%t) : (memref<?xi32>) -> ()
  return
}
func.func @main() {
  %c5 = arith.constant 5 : index
  func.call @run(%c5) : (index) -> ()
  return
}
// EXPECT: 0
// EXPECT: 0
// EXPECT: 0
// EXPECT: 1
// EXPECT: 0
