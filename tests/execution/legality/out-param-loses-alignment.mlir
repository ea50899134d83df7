// The result is aligned to 4096 bytes, whichever function allocates it.
// EXPECT: 0
func.func private @make(%c: i1, %x: i32, %y: i32) -> memref<16xi32> {
  cf.cond_br %c, ^a, ^b
^a:
  %p = memref.alloc() {alignment = 4096} : memref<16xi32>
  linalg.fill ins(%x : i32) outs(%p : memref<16xi32>)
  return %p : memref<16xi32>
^b:
  %q = memref.alloc() {alignment = 4096} : memref<16xi32>
  linalg.fill ins(%y : i32) outs(%q : memref<16xi32>)
  return %q : memref<16xi32>
}
func.func @main() {
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %c4096 = arith.constant 4096 : index
  %k = arith.constant 5 : i32
  %m = func.call @make(%true, %k, %k) : (i1, i32, i32) -> memref<16xi32>
  %p = memref.extract_aligned_pointer_as_index %m : memref<16xi32> -> index
  %r = arith.remui %p, %c4096 : index
  vector.print %r : index
  return
}
