// A dynamic temporary is hoisted from the loop, but stays under a test of its bounds.
func.func @run(%count: index, %size: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %r = scf.for %i = %c0 to %count step %c1 iter_args(%acc = %one) -> i32 {
    %m = memref.alloc(%size) : memref<?xi32>
    memref.store %acc, %m[%c0] : memref<?xi32>
    %m_value = memref.load %m[%c0] : memref<?xi32>
    %m_sum = arith.addi %m_value, %one : i32
    memref.dealloc %m : memref<?xi32>
    scf.yield %m_sum : i32
  }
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
  %count1 = arith.constant 0 : index
  %size1 = arith.constant -1 : index
  %opaque1 = arith.addi %zero, %count1 : index
  %result1 = func.call @run(%opaque1, %size1) : (index, index) -> i32
  vector.print %result1 : i32
  %count2 = arith.constant 5 : index
  %size2 = arith.constant 3 : index
  %opaque2 = arith.addi %zero, %count2 : index
  %result2 = func.call @run(%opaque2, %size2) : (index, index) -> i32
  vector.print %result2 : i32
  return
}
// EXPECT: 1 1 6
// AT-MOST: default allocs=1
// AT-MOST: compact allocs=1
