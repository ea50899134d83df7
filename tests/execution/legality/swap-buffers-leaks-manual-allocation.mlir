// An allocation with manual_deallocation must not be duplicated: the program frees only one buffer.
// EXPECT: 2
func.func @run(%n: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %first = memref.alloca() : memref<i32>
  memref.store %k1, %first[] : memref<i32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> memref<i32> {
    %new = memref.alloc() {bufferization.manual_deallocation} : memref<i32>
    %v = memref.load %old[] : memref<i32>
    %s = arith.addi %v, %v : i32
    memref.store %s, %new[] : memref<i32>
    scf.yield %new : memref<i32>
  }
  %v = memref.load %r[] : memref<i32>
  memref.dealloc %r {bufferization.manual_deallocation} : memref<i32>
  return %v : i32
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %r = func.call @run(%c1) : (index) -> i32
  vector.print %r : i32
  return
}
