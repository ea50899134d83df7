// The two buffers that the loop alternates between exist only if it runs.
func.func @run(%count: index, %size: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %first = memref.alloc(%c1) : memref<?xi32>
  memref.store %one, %first[%c0] : memref<?xi32>
  %last = scf.for %i = %c0 to %count step %c1 iter_args(%old = %first) -> memref<?xi32> {
    %new = memref.alloc(%size) : memref<?xi32>
    memref.store %one, %new[%c0] : memref<?xi32>
    %value = memref.load %old[%c0] : memref<?xi32>
    %sum = arith.addi %value, %value : i32
    memref.store %sum, %new[%c0] : memref<?xi32>
    scf.yield %new : memref<?xi32>
  }
  %r = memref.load %last[%c0] : memref<?xi32>
  return %r : i32
}
memref.global "private" @zero : memref<index> = dense<0>
func.func @main() {
  %global = memref.get_global @zero : memref<index>
  %zero = memref.load %global[] : memref<index>
  %count0 = arith.constant 0 : index
  %size0 = arith.constant 1125899906842624 : index
  %opaque0 = arith.addi %zero, %count0 : index
  %result0 = func.call @run(%opaque0, %size0) : (index, index) -> i32
  vector.print %result0 : i32
  %count1 = arith.constant 9 : index
  %size1 = arith.constant 2 : index
  %opaque1 = arith.addi %zero, %count1 : index
  %result1 = func.call @run(%opaque1, %size1) : (index, index) -> i32
  vector.print %result1 : i32
  return
}
// EXPECT: 1 512
// AT-MOST: default allocs=4
