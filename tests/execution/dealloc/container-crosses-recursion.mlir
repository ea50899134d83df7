// Recursive functions fill a caller's table, and return a container of their own.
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
func.func private @fill(%table: memref<4x!m>, %i: index) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %is_done = arith.cmpi eq, %i, %c4 : index
  cf.cond_br %is_done, ^exit, ^step
^step:
  %m = func.call @make(%i) : (index) -> !m
  memref.store %m, %table[%i] : memref<4x!m>
  %next = arith.addi %i, %c1 : index
  func.call @continue_fill(%next, %table) : (index, memref<4x!m>) -> ()
  return
^exit:
  return
}
func.func private @continue_fill(%i: index, %table: memref<4x!m>) {
  func.call @fill(%table, %i) : (memref<4x!m>, index) -> ()
  return
}
func.func private @build(%depth: index) -> memref<!m> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %is_leaf = arith.cmpi eq, %depth, %c0 : index
  %cell = scf.if %is_leaf -> memref<!m> {
    %new = memref.alloc() : memref<!m>
    scf.yield %new : memref<!m>
  } else {
    %lower = arith.subi %depth, %c1 : index
    %inner = func.call @build(%lower) : (index) -> memref<!m>
    %old = memref.load %inner[] : memref<!m>
    func.call @print_first(%old) : (!m) -> ()
    scf.yield %inner : memref<!m>
  }
  %m = func.call @make(%depth) : (index) -> !m
  memref.store %m, %cell[] : memref<!m>
  return %cell : memref<!m>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %table = memref.alloca() : memref<4x!m>
  func.call @fill(%table, %c0) : (memref<4x!m>, index) -> ()
  %last = memref.load %table[%c3] : memref<4x!m>
  func.call @print_first(%last) : (!m) -> ()
  scf.for %i = %c1 to %c3 step %c1 {
    %cell = func.call @build(%i) : (index) -> memref<!m>
    %m = memref.load %cell[] : memref<!m>
    func.call @print_first(%m) : (!m) -> ()
  }
  return
}
// EXPECT: 3
// EXPECT: 0
// EXPECT: 1
// EXPECT: 0
// EXPECT: 1
// EXPECT: 2
