// A callee casts its argument to a descriptor, and a branch yields the descriptor of its own buffer.
!m = memref<4xi32>
!d = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
func.func private @get_descriptor(%m: !m) -> !d {
  %d = builtin.unrealized_conversion_cast %m : !m to !d
  return %d : !d
}
func.func private @print_first(%d: !d) {
  %p = "llvm.extractvalue"(%d) <{position = array<i64: 1>}> : (!d) -> !llvm.ptr
  %v = "llvm.load"(%p) <{ordering = 0 : i64}> : (!llvm.ptr) -> i32
  vector.print %v : i32
  return
}
func.func private @print_choice(%c: i1) {
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %outer = memref.alloc() : !m
  linalg.fill ins(%k1 : i32) outs(%outer : !m)
  %first = func.call @get_descriptor(%outer) : (!m) -> !d
  %d = scf.if %c -> !d {
    %inner = memref.alloc() : !m
    linalg.fill ins(%k2 : i32) outs(%inner : !m)
    %second = builtin.unrealized_conversion_cast %inner : !m to !d
    scf.yield %second : !d
  } else {
    scf.yield %first : !d
  }
  func.call @print_first(%d) : (!d) -> ()
  return
}
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  func.call @print_choice(%true) : (i1) -> ()
  func.call @print_choice(%false) : (i1) -> ()
  return
}
// EXPECT: 2
// EXPECT: 1
