// Callees return containers, directly and through a wrapper with two blocks, and store into a caller's container.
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
func.func private @make_cell(%i: index) -> memref<!m> {
  %cell = memref.alloc() : memref<!m>
  %m = func.call @make(%i) : (index) -> !m
  memref.store %m, %cell[] : memref<!m>
  return %cell : memref<!m>
}
func.func private @choose_cell(%i: index) -> memref<!m> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %is_first = arith.cmpi eq, %i, %c0 : index
  %cell = func.call @make_cell(%i) : (index) -> memref<!m>
  cf.cond_br %is_first, ^replace, ^keep
^replace:
  %other = func.call @make_cell(%c3) : (index) -> memref<!m>
  return %other : memref<!m>
^keep:
  return %cell : memref<!m>
}
func.func private @refill(%cell: memref<!m>, %i: index) {
  %m = func.call @make(%i) : (index) -> !m
  memref.store %m, %cell[] : memref<!m>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c2 step %c1 {
    %cell = func.call @choose_cell(%i) : (index) -> memref<!m>
    %m = memref.load %cell[] : memref<!m>
    func.call @refill(%cell, %c2) : (memref<!m>, index) -> ()
    %new = memref.load %cell[] : memref<!m>
    func.call @print_first(%m) : (!m) -> ()
    func.call @print_first(%new) : (!m) -> ()
  }
  return
}
// EXPECT: 3
// EXPECT: 2
// EXPECT: 1
// EXPECT: 2
