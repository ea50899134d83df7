// An affine.for with a symbolic bound keeps its dynamic temporary.
// FIRST: --buffer-loop-hoisting
func.func @run(%count: index, %size: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %r = affine.for %i = 0 to %count iter_args(%acc = %one) -> i32 {
    %m = memref.alloc(%size) : memref<?xi32>
    memref.store %acc, %m[%c0] : memref<?xi32>
    %m_value = memref.load %m[%c0] : memref<?xi32>
    %m_sum = arith.addi %m_value, %one : i32
    memref.dealloc %m : memref<?xi32>
    affine.yield %m_sum : i32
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
  %count1 = arith.constant 2 : index
  %size1 = arith.constant 1 : index
  %opaque1 = arith.addi %zero, %count1 : index
  %result1 = func.call @run(%opaque1, %size1) : (index, index) -> i32
  vector.print %result1 : i32
  return
}
// EXPECT: 1 3
