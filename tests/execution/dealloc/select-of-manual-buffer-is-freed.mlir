// The program frees either a manually deallocated buffer or an ordinary one, and frees the former on every path.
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
func.func private @run(%c: i1) attributes {no_inline} {
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %manual = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%k1 : i32) outs(%manual : !m)
  %ordinary = func.call @make(%c2) : (index) -> !m
  %chosen = arith.select %c, %manual, %ordinary : !m
  func.call @print_first(%chosen) : (!m) -> ()
  memref.dealloc %chosen : !m
  scf.if %c {
  } else {
    memref.dealloc %manual : !m
  }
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
// EXPECT: 2
