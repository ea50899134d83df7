// A callee returns a buffer with a subview of it, and through a branch with itself or another.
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
!h = memref<2xi32, strided<[1], offset: 2>>
func.func private @with_view() -> (!m, !h) {
  %c1 = arith.constant 1 : index
  %m = func.call @make(%c1) : (index) -> !m
  %h = memref.subview %m[2] [2] [1] : !m to !h
  return %m, %h : !m, !h
}
func.func private @maybe_same(%c: i1) -> (!m, !m) attributes {no_inline} {
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  linalg.fill ins(%k1 : i32) outs(%a : !m)
  linalg.fill ins(%k2 : i32) outs(%b : !m)
  cf.cond_br %c, ^same, ^other
^same:
  return %a, %a : !m, !m
^other:
  return %a, %b : !m, !m
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k42 = arith.constant 42 : i32
  %k43 = arith.constant 43 : i32
  %true = arith.constant true
  %m, %h = func.call @with_view() : () -> (!m, !h)
  memref.store %k42, %m[%c2] : !m
  %v = memref.load %h[%c0] : !h
  vector.print %v : i32
  %a, %b = func.call @maybe_same(%true) : (i1) -> (!m, !m)
  memref.store %k43, %a[%c0] : !m
  func.call @print_first(%b) : (!m) -> ()
  return
}
// EXPECT: 42
// EXPECT: 43
