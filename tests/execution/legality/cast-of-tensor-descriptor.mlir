// The descriptors of a select and of a tensor are read in a later block than their last memref use.
!m = memref<4xi32>
!t = tensor<4xi32>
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
!d = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
func.func private @print_at(%d: !d) {
  %p = "llvm.extractvalue"(%d) <{position = array<i64: 1>}> : (!d) -> !llvm.ptr
  %v = "llvm.load"(%p) <{ordering = 0 : i64}> : (!llvm.ptr) -> i32
  vector.print %v : i32
  return
}
func.func @run(%c: i1) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %k3 = arith.constant 3 : i32
  %a = func.call @make(%c1) : (index) -> !m
  %b = func.call @make(%c2) : (index) -> !m
  %s = arith.select %c, %a, %b : !m
  %d = builtin.unrealized_conversion_cast %s : !m to !d
  %t = tensor.splat %k3 : !t
  %tb = bufferization.to_buffer %t : !t to !m
  %e = builtin.unrealized_conversion_cast %tb : !m to !d
  cf.br ^next
^next:
  %o = func.call @make(%c9) : (index) -> !m
  func.call @print_first(%o) : (!m) -> ()
  cf.cond_br %c, ^use, ^exit
^use:
  func.call @print_at(%d) : (!d) -> ()
  func.call @print_at(%e) : (!d) -> ()
  cf.br ^exit
^exit:
  return
}
func.func @main() {
  %true = arith.constant true
  func.call @run(%true) : (i1) -> ()
  return
}
// EXPECT: 9
// EXPECT: 1
// EXPECT: 3
