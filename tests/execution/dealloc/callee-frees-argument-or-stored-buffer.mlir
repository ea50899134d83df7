// A callee frees either its argument or a buffer that it has stored.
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
func.func private @free_one(%c: i1, %argument: !m) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %cell = memref.alloca() : memref<!m>
  %own = func.call @make(%c1) : (index) -> !m
  memref.store %own, %cell[] : memref<!m>
  %chosen = arith.select %c, %own, %argument : !m
  func.call @print_first(%chosen) : (!m) -> ()
  memref.dealloc %chosen : !m
  return
}
func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %false = arith.constant false
  %true = arith.constant true
  %first = func.call @make(%c2) : (index) -> !m
  func.call @free_one(%true, %first) : (i1, !m) -> ()
  %second = func.call @make(%c3) : (index) -> !m
  func.call @free_one(%false, %second) : (i1, !m) -> ()
  return
}
// EXPECT: 1
// EXPECT: 3
