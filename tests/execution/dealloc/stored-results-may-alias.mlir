// Two results of one call are one buffer on some executions, and at least one of them is stored.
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
func.func private @make_pair(%i: index) -> (!m, !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = func.call @make(%i) : (index) -> !m
  %b = func.call @make(%c3) : (index) -> !m
  %same = arith.cmpi eq, %i, %c1 : index
  %second = arith.select %same, %a, %b : !m
  return %a, %second : !m, !m
}
func.func private @store_both(%i: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %table = memref.alloca() : memref<2x!m>
  %a, %b = func.call @make_pair(%i) : (index) -> (!m, !m)
  memref.store %a, %table[%c0] : memref<2x!m>
  memref.store %b, %table[%c1] : memref<2x!m>
  %m = memref.load %table[%c1] : memref<2x!m>
  func.call @print_first(%m) : (!m) -> ()
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  func.call @store_both(%c0) : (index) -> ()
  func.call @store_both(%c1) : (index) -> ()
  %table = memref.alloca() : memref<3x!m>
  scf.for %i = %c0 to %c3 step %c1 {
    %a, %b = func.call @make_pair(%i) : (index) -> (!m, !m)
    func.call @print_first(%a) : (!m) -> ()
    memref.store %b, %table[%i] : memref<3x!m>
  }
  %m = memref.load %table[%c1] : memref<3x!m>
  func.call @print_first(%m) : (!m) -> ()
  return
}
// EXPECT: 3
// EXPECT: 1
// EXPECT: 0
// EXPECT: 1
// EXPECT: 2
// EXPECT: 1
