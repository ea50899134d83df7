// As unsigned numbers, the lower bound -1 exceeds every upper bound.
func.func @run(%count: index, %size: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %lower = arith.constant -1 : i32
  %upper = arith.index_cast %count : index to i32
  %r = scf.for unsigned %i = %lower to %upper step %one iter_args(%acc = %one) -> i32 : i32 {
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
  %count0 = arith.constant 5 : index
  %size0 = arith.constant 1125899906842624 : index
  %opaque0 = arith.addi %zero, %count0 : index
  %result0 = func.call @run(%opaque0, %size0) : (index, index) -> i32
  vector.print %result0 : i32
  return
}
// EXPECT: 1
