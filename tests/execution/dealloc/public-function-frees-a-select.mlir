// It frees one of two arguments, or neither, and calls itself.
!m = memref<4xi32>
func.func @consume(%a: !m, %b: !m, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %done = arith.cmpi eq, %n, %c0 : index
  %odd = arith.cmpi eq, %n, %c1 : index
  cf.cond_br %done, ^end, ^more
^more:
  cf.cond_br %odd, ^free, ^again
^free:
  %pick = arith.select %odd, %a, %b : !m
  %x = memref.load %pick[%c0] : !m
  vector.print %x : i32
  memref.dealloc %pick : !m
  return
^again:
  %fewer = arith.subi %n, %c1 : index
  %own = memref.alloc() : !m
  memref.store %k7, %own[%c0] : !m
  call @consume(%own, %a, %fewer) : (!m, !m, index) -> ()
  return
^end:
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k5 = arith.constant 5 : i32
  scf.for %i = %c0 to %c3 step %c1 {
    %a = memref.alloc() : !m
    %b = memref.alloc() : !m
    memref.store %k5, %a[%c0] : !m
    func.call @consume(%a, %b, %i) : (!m, !m, index) -> ()
  }
  return
}
// EXPECT: 5 7
