// Manually freed allocations are returned by a callee, and made in a loop that frees each predecessor.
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
func.func private @make_manual(%x: i32) -> !m {
  %c2 = arith.constant 2 : index
  %m = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  func.call @print_first(%m) : (!m) -> ()
  memref.dealloc %m {bufferization.manual_deallocation} : !m
  %n = func.call @make(%c2) : (index) -> !m
  return %n : !m
}
func.func @run(%n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %first = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%k1 : i32) outs(%first : !m)
  %r:2 = scf.while (%i = %c0, %old = %first) : (index, !m) -> (index, !m) {
    %c = arith.cmpi ult, %i, %n : index
    scf.condition(%c) %i, %old : index, !m
  } do {
  ^bb0(%i: index, %old: !m):
    %new = memref.alloc() {bufferization.manual_deallocation} : !m
    linalg.add ins(%old, %old : !m, !m) outs(%new : !m)
    memref.dealloc %old {bufferization.manual_deallocation} : !m
    %j = arith.addi %i, %c1 : index
    scf.yield %j, %new : index, !m
  }
  func.call @print_first(%r#1) : (!m) -> ()
  memref.dealloc %r#1 {bufferization.manual_deallocation} : !m
  return
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %k6 = arith.constant 6 : i32
  func.call @run(%c3) : (index) -> ()
  %m = func.call @make_manual(%k6) : (i32) -> !m
  func.call @print_first(%m) : (!m) -> ()
  return
}
// EXPECT: 8
// EXPECT: 6
// EXPECT: 2
