// The callee reads its input after it has begun its result, and the caller feeds each result back.
!m = memref<4xi32>
func.func private @step(%m: !m) -> !m attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %r = memref.alloc() : !m
  linalg.fill ins(%k0 : i32) outs(%r : !m)
  %x = memref.load %m[%c0] : !m
  %y = arith.addi %x, %k1 : i32
  memref.store %y, %r[%c0] : !m
  return %r : !m
}
func.func private @both(%x: i32) -> (!m, !m) attributes {no_inline} {
  %r = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%r : !m)
  return %r, %r : !m, !m
}
func.func private @in_loop(%n: index) -> !m attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %first = memref.alloc() : !m
  memref.store %k1, %first[%c0] : !m
  cf.br ^head(%c0, %first : index, !m)
^head(%i: index, %old: !m):
  %new = memref.alloc() : !m
  memref.store %k0, %new[%c0] : !m
  %x = memref.load %old[%c0] : !m
  %y = arith.addi %x, %x : i32
  memref.store %y, %new[%c0] : !m
  %j = arith.addi %i, %c1 : index
  %go = arith.cmpi ult, %j, %n : index
  cf.cond_br %go, ^head(%j, %new : index, !m), ^exit
^exit:
  return %new : !m
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %k5 = arith.constant 5 : i32
  %two:2 = call @both(%k5) : (i32) -> (!m, !m)
  %r:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%old = %two#0, %older = %two#1) -> (!m, !m) {
    %new = func.call @step(%old) : (!m) -> !m
    %x = memref.load %older[%c0] : !m
    vector.print %x : i32
    scf.yield %new, %old : !m, !m
  }
  %x = memref.load %r#0[%c0] : !m
  vector.print %x : i32
  %l = call @in_loop(%c3) : (index) -> !m
  %y = memref.load %l[%c0] : !m
  vector.print %y : i32
  return
}
// EXPECT: 5 5 6 7 9 8
