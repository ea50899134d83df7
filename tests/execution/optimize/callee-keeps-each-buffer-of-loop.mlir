// Every buffer stays reachable through the table, so none may be used twice.
// MAY-LEAK
!m = memref<4xi32>
!table = memref<4x!m>
func.func private @keep(%table: !table, %i: index, %m: !m) attributes {no_inline} {
  memref.store %m, %table[%i] : !table
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %table = memref.alloca() : !table
  %start = memref.alloca() : !m
  memref.store %k0, %start[%c0] : !m
  %r = scf.for %i = %c0 to %c4 step %c1 iter_args(%old = %start) -> !m {
    %new = memref.alloc() : !m
    %x = memref.load %old[%c0] : !m
    %y = arith.addi %x, %k1 : i32
    memref.store %y, %new[%c0] : !m
    func.call @keep(%table, %i, %new) : (!table, index, !m) -> ()
    scf.yield %new : !m
  }
  %first = memref.load %table[%c0] : !table
  %x = memref.load %first[%c0] : !m
  %y = memref.load %r[%c0] : !m
  vector.print %x : i32
  vector.print %y : i32
  return
}
// EXPECT: 1 4
