// Only the caller can free a manually deallocated buffer that a function returns, so it is not cloned.
!m = memref<4xi32>
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func @make_manual(%x: i32) -> !m attributes {no_inline} {
  %m = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func private @make_privately(%x: i32) -> !m attributes {no_inline} {
  %m = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %a = func.call @make_manual(%k1) : (i32) -> !m
  func.call @print_first(%a) : (!m) -> ()
  memref.dealloc %a : !m
  %b = func.call @make_privately(%k2) : (i32) -> !m
  func.call @print_first(%b) : (!m) -> ()
  memref.dealloc %b {bufferization.manual_deallocation} : !m
  return
}
// EXPECT: 1
// EXPECT: 2
