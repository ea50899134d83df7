// A buffer passes to a global's owner on only some paths, directly or in a callee. Otherwise it is freed.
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
memref.global "private" @published : memref<!m> = uninitialized
func.func private @publish_if(%c: i1, %m: !m) attributes {no_inline} {
  scf.if %c {
    %global = memref.get_global @published : memref<!m>
    memref.store %m, %global[] : memref<!m>
  }
  return
}
func.func private @publish_directly(%c: i1) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %global = memref.get_global @published : memref<!m>
  %m = func.call @make(%c1) : (index) -> !m
  scf.if %c {
    memref.store %m, %global[] : memref<!m>
  }
  return
}
func.func private @publish_in_callee(%c: i1) attributes {no_inline} {
  %c2 = arith.constant 2 : index
  %m = func.call @make(%c2) : (index) -> !m
  func.call @publish_if(%c, %m) : (i1, !m) -> ()
  return
}
func.func private @free_published() attributes {no_inline} {
  %global = memref.get_global @published : memref<!m>
  %m = memref.load %global[] : memref<!m>
  func.call @print_first(%m) : (!m) -> ()
  memref.dealloc %m : !m
  return
}
func.func @main() {
  %false = arith.constant false
  %true = arith.constant true
  func.call @publish_directly(%true) : (i1) -> ()
  func.call @publish_directly(%false) : (i1) -> ()
  func.call @free_published() : () -> ()
  func.call @publish_in_callee(%true) : (i1) -> ()
  func.call @publish_in_callee(%false) : (i1) -> ()
  func.call @free_published() : () -> ()
  return
}
// EXPECT: 1
// EXPECT: 2
