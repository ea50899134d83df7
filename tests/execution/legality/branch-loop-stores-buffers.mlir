// A branch loop stores each buffer, returns one of them, and frees another on some paths.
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
func.func private @run(%n: index) -> !m attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.alloc(%n) : memref<?x!m>
  cf.br ^loop(%c0 : index)
^loop(%i: index):
  %m = func.call @make(%i) : (index) -> !m
  memref.store %m, %table[%i] : memref<?x!m>
  %j = arith.addi %i, %c1 : index
  %odd = arith.cmpi eq, %i, %c1 : index
  cf.cond_br %odd, ^drop, ^latch
^drop:
  %p = memref.load %table[%c0] : memref<?x!m>
  memref.dealloc %p : !m
  cf.br ^latch
^latch:
  %more = arith.cmpi ult, %j, %n : index
  cf.cond_br %more, ^loop(%j : index), ^exit
^exit:
  %r = memref.load %table[%i] : memref<?x!m>
  return %r : !m
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %a = func.call @run(%c1) : (index) -> !m
  %b = func.call @run(%c4) : (index) -> !m
  func.call @print_first(%a) : (!m) -> ()
  func.call @print_first(%b) : (!m) -> ()
  return
}
// EXPECT: 0
// EXPECT: 3
