// A callee returns the descriptor of its own buffer, through a wrapper, in a loop.
!m = memref<4xi32>
func.func private @make(%i: index) -> !m {
  %x = arith.index_cast %i : index to i32
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
!d = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
func.func private @make_descriptor(%i: index) -> !d attributes {no_inline} {
  %m = func.call @make(%i) : (index) -> !m
  %d = builtin.unrealized_conversion_cast %m : !m to !d
  return %d : !d
}
func.func private @forward(%i: index) -> !d attributes {no_inline} {
  %d = func.call @make_descriptor(%i) : (index) -> !d
  return %d : !d
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %first = func.call @make_descriptor(%c9) : (index) -> !d
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%d = %first) -> !d {
    %p = "llvm.extractvalue"(%d) <{position = array<i64: 1>}> : (!d) -> !llvm.ptr
    %v = "llvm.load"(%p) <{ordering = 0 : i64}> : (!llvm.ptr) -> i32
    vector.print %v : i32
    %next = func.call @forward(%i) : (index) -> !d
    scf.yield %next : !d
  }
  return
}
// EXPECT: 9
// EXPECT: 0
// EXPECT: 1
