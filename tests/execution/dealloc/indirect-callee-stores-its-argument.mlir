// A function that is called indirectly stores a buffer of an inner block in the caller's container.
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
!put = (memref<!m>, !m) -> ()
func.func private @put(%cell: memref<!m>, %m: !m) {
  memref.store %m, %cell[] : memref<!m>
  return
}
func.func private @run(%put: !put, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cell = memref.alloca() : memref<!m>
  scf.for %i = %c0 to %n step %c1 {
    %m = func.call @make(%i) : (index) -> !m
    func.call_indirect %put(%cell, %m) : (memref<!m>, !m) -> ()
  }
  %last = memref.load %cell[] : memref<!m>
  func.call @print_first(%last) : (!m) -> ()
  return
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %put = func.constant @put : (memref<!m>, !m) -> ()
  func.call @run(%put, %c3) : (!put, index) -> ()
  return
}
// EXPECT: 2
