!m = memref<4xi32>
func.func @consume(%m: !m, %c: i1) {
  scf.if %c {
    memref.dealloc %m : !m
  }
  return
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %true = arith.constant true
  %false = arith.constant false
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  call @consume(%a, %true) : (!m, i1) -> ()
  call @consume(%b, %false) : (!m, i1) -> ()
  vector.print %k1 : i32
  return
}
// EXPECT: 1
