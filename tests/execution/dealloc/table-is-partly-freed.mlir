// A loop replaces and frees the elements of a table many times. Another frees only every third one.
!m = memref<4xi32>
func.func private @make(%i: index) -> !m {
  %x = arith.index_cast %i : index to i32
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func private @run(%n: index, %rounds: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %table = memref.alloc(%n) : memref<?x!m>
  scf.for %i = %c0 to %n step %c1 {
    %m = func.call @make(%i) : (index) -> !m
    memref.store %m, %table[%i] : memref<?x!m>
  }
  scf.for %i = %c0 to %rounds step %c1 {
    %index = arith.remui %i, %n : index
    %old = memref.load %table[%index] : memref<?x!m>
    memref.dealloc %old : !m
    %new = func.call @make(%i) : (index) -> !m
    memref.store %new, %table[%index] : memref<?x!m>
  }
  scf.for %i = %c0 to %n step %c3 {
    %old = memref.load %table[%i] : memref<?x!m>
    memref.dealloc %old : !m
  }
  %kept = memref.load %table[%c1] : memref<?x!m>
  func.call @print_first(%kept) : (!m) -> ()
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c50 = arith.constant 50 : index
  %c200 = arith.constant 200 : index
  func.call @run(%c50, %c200) : (index, index) -> ()
  func.call @run(%c2, %c0) : (index, index) -> ()
  return
}
// EXPECT: 151
// EXPECT: 1
