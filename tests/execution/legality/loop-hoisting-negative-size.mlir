// The loop has no iterations, so the allocation of -1 elements must stay inside it.
// FIRST: --buffer-loop-hoisting
// EXPECT: 1
func.func @run(%n: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %size = arith.subi %n, %c1 : index
  %r = scf.for %i = %c0 to %size step %c1 iter_args(%acc = %k1) -> i32 {
    %m = memref.alloc(%size) : memref<?xi32>
    memref.store %acc, %m[%i] : memref<?xi32>
    %v = memref.load %m[%i] : memref<?xi32>
    memref.dealloc %m : memref<?xi32>
    scf.yield %v : i32
  }
  return %r : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %r = func.call @run(%c0) : (index) -> i32
  vector.print %r : i32
  return
}
