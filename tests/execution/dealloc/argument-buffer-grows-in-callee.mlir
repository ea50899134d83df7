func.func private @grow(%m: memref<?xi32>, %n: index) -> memref<?xi32> {
  %r = memref.realloc %m(%n) : memref<?xi32> to memref<?xi32>
  return %r : memref<?xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k5 = arith.constant 5 : i32
  %m = memref.alloc(%c1) : memref<?xi32>
  memref.store %k5, %m[%c0] : memref<?xi32>
  %r = scf.for %i = %c1 to %c4 step %c1 iter_args(%old = %m) -> memref<?xi32> {
    %new = func.call @grow(%old, %i) : (memref<?xi32>, index) -> memref<?xi32>
    scf.yield %new : memref<?xi32>
  }
  %x = memref.load %r[%c0] : memref<?xi32>
  vector.print %x : i32
  return
}
// EXPECT: 5
