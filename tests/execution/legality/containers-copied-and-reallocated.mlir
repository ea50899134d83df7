// Elements move between containers through a subview, and outlive the first one. One is reallocated.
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
func.func private @run(%n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %outer = memref.alloc() : memref<2x!m>
  scf.for %i = %c0 to %n step %c1 {
    %inner = memref.alloc() : memref<1x!m>
    %m = func.call @make(%i) : (index) -> !m
    %u = memref.cast %m : !m to memref<?xi32>
    %back = memref.cast %u : memref<?xi32> to !m
    memref.store %back, %inner[%c0] : memref<1x!m>
    %part = memref.subview %outer[%i] [1] [1] : memref<2x!m> to memref<1x!m, strided<[1], offset: ?>>
    affine.for %k = 0 to 1 {
      %x = affine.load %inner[%k] : memref<1x!m>
      affine.store %x, %part[%k] : memref<1x!m, strided<[1], offset: ?>>
    }
  }
  %a = memref.load %outer[%c0] : memref<2x!m>
  %grown = memref.realloc %a : !m to memref<8xi32>
  %v = memref.load %grown[%c0] : memref<8xi32>
  vector.print %v : i32
  %b = memref.load %outer[%c1] : memref<2x!m>
  func.call @print_first(%b) : (!m) -> ()
  return
}
func.func @main() {
  %c2 = arith.constant 2 : index
  func.call @run(%c2) : (index) -> ()
  return
}
// EXPECT: 0
// EXPECT: 1
