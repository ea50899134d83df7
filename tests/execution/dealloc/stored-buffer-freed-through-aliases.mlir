// A stored buffer is freed on only some paths: through a select, a load, a callee and a branch argument.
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
func.func private @consume_if(%frees: i1, %m: !m) attributes {no_inline} {
  scf.if %frees {
    memref.dealloc %m : !m
  }
  return
}
func.func private @through_select(%c: i1) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %cell = memref.alloca() : memref<!m>
  %stored = func.call @make(%c1) : (index) -> !m
  %plain = func.call @make(%c2) : (index) -> !m
  memref.store %stored, %cell[] : memref<!m>
  %loaded = memref.load %cell[] : memref<!m>
  func.call @print_first(%loaded) : (!m) -> ()
  %chosen = arith.select %c, %stored, %plain : !m
  memref.dealloc %chosen : !m
  return
}
func.func private @through_load(%c: i1) attributes {no_inline} {
  %c3 = arith.constant 3 : index
  %cell = memref.alloca() : memref<!m>
  %m = func.call @make(%c3) : (index) -> !m
  memref.store %m, %cell[] : memref<!m>
  %loaded = memref.load %cell[] : memref<!m>
  func.call @print_first(%loaded) : (!m) -> ()
  scf.if %c {
    memref.dealloc %loaded : !m
  }
  return
}
func.func private @through_callee(%c: i1) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %cell = memref.alloca() : memref<!m>
  %m = func.call @make(%c4) : (index) -> !m
  memref.store %m, %cell[] : memref<!m>
  %loaded = memref.load %cell[] : memref<!m>
  func.call @print_first(%loaded) : (!m) -> ()
  func.call @consume_if(%c, %m) : (i1, !m) -> ()
  %plain = func.call @make(%c0) : (index) -> !m
  func.call @consume_if(%c, %plain) : (i1, !m) -> ()
  return
}
func.func private @through_branch(%c: i1) attributes {no_inline} {
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %cell = memref.alloca() : memref<!m>
  %first = func.call @make(%c5) : (index) -> !m
  %second = func.call @make(%c6) : (index) -> !m
  memref.store %first, %cell[] : memref<!m>
  %loaded = memref.load %cell[] : memref<!m>
  func.call @print_first(%loaded) : (!m) -> ()
  cf.cond_br %c, ^left, ^right
^left:
  func.call @print_first(%second) : (!m) -> ()
  cf.br ^exit(%first : !m)
^right:
  cf.br ^exit(%second : !m)
^exit(%chosen: !m):
  memref.dealloc %chosen : !m
  return
}
func.func private @run(%c: i1) attributes {no_inline} {
  func.call @through_select(%c) : (i1) -> ()
  func.call @through_load(%c) : (i1) -> ()
  func.call @through_callee(%c) : (i1) -> ()
  func.call @through_branch(%c) : (i1) -> ()
  return
}
func.func @main() {
  %false = arith.constant false
  %true = arith.constant true
  func.call @run(%true) : (i1) -> ()
  func.call @run(%false) : (i1) -> ()
  return
}
// EXPECT: 1
// EXPECT: 3
// EXPECT: 4
// EXPECT: 5
// EXPECT: 6
// EXPECT: 1
// EXPECT: 3
// EXPECT: 4
// EXPECT: 5
