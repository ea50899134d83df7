// Its callers in the module must neither leak nor free twice.
!m = memref<4xi32>
func.func private @release(%m: !m) {
  memref.dealloc %m : !m
  return
}
func.func @consume(%m: !m, %c: i1) {
  %c0 = arith.constant 0 : index
  %x = memref.load %m[%c0] : !m
  vector.print %x : i32
  scf.if %c {
    func.call @release(%m) : (!m) -> ()
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k5 = arith.constant 5 : i32
  scf.for %i = %c0 to %c2 step %c1 {
    %m = memref.alloc() : !m
    memref.store %k5, %m[%c0] : !m
    %first = arith.cmpi eq, %i, %c0 : index
    func.call @consume(%m, %first) : (!m, i1) -> ()
  }
  return
}
// EXPECT: 5 5
