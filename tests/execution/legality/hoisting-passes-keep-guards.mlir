// The hoisting passes keep guarded allocations in place, and stored buffers distinct.
// FIRST: --buffer-hoisting
// FIRST: --buffer-loop-hoisting
// FIRST: --promote-buffers-to-stack
!m = memref<4xi32>
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func @run(%n: index, %c: i1) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %size = arith.subi %n, %c1 : index
  %r = scf.if %c -> memref<?xi32> {
    %m = memref.alloc(%size) : memref<?xi32>
    scf.yield %m : memref<?xi32>
  } else {
    %m = memref.alloc(%c1) : memref<?xi32>
    scf.yield %m : memref<?xi32>
  }
  memref.store %k3, %r[%c0] : memref<?xi32>
  affine.for %i = 0 to %n {
    %m = memref.alloc() : memref<1125899906842624xi32>
    memref.store %k1, %m[%i] : memref<1125899906842624xi32>
    %v = memref.load %m[%c0] : memref<1125899906842624xi32>
    vector.print %v : i32
  }
  %table = memref.alloca() : memref<2x!m>
  scf.for %i = %c0 to %c2 step %c1 {
    %m = memref.alloc() : !m
    %x = arith.index_cast %i : index to i32
    linalg.fill ins(%x : i32) outs(%m : !m)
    memref.store %m, %table[%i] : memref<2x!m>
  }
  %l = memref.load %table[%c0] : memref<2x!m>
  func.call @print_first(%l) : (!m) -> ()
  %v = memref.load %r[%c0] : memref<?xi32>
  return %v : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %false = arith.constant false
  %r = func.call @run(%c0, %false) : (index, i1) -> i32
  vector.print %r : i32
  return
}
// EXPECT: 0
// EXPECT: 3
