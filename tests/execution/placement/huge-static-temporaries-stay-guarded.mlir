// Neither the arena nor hoisting allocates 400 GB for a loop or a branch that does not run.
// FIRST: --buffer-hoisting --buffer-loop-hoisting
func.func @run(%count: index, %size: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %looped = scf.for %i = %c0 to %count step %c1 iter_args(%acc = %one) -> i32 {
    %m = memref.alloc() : memref<100000000000xi32>
    memref.store %acc, %m[%c0] : memref<100000000000xi32>
    %m_value = memref.load %m[%c0] : memref<100000000000xi32>
    %m_sum = arith.addi %m_value, %one : i32
    memref.dealloc %m : memref<100000000000xi32>
    %n = memref.alloc() : memref<100000000000xi32>
    memref.store %m_sum, %n[%c0] : memref<100000000000xi32>
    %n_value = memref.load %n[%c0] : memref<100000000000xi32>
    %n_sum = arith.addi %n_value, %one : i32
    memref.dealloc %n : memref<100000000000xi32>
    scf.yield %n_sum : i32
  }
  %taken = arith.cmpi ne, %count, %c0 : index
  %r = scf.if %taken -> i32 {
    %m = memref.alloc() : memref<100000000000xi32>
    memref.store %looped, %m[%c0] : memref<100000000000xi32>
    %m_value = memref.load %m[%c0] : memref<100000000000xi32>
    %m_sum = arith.addi %m_value, %one : i32
    memref.dealloc %m : memref<100000000000xi32>
    %n = memref.alloc() : memref<100000000000xi32>
    memref.store %m_sum, %n[%c0] : memref<100000000000xi32>
    %n_value = memref.load %n[%c0] : memref<100000000000xi32>
    %n_sum = arith.addi %n_value, %one : i32
    memref.dealloc %n : memref<100000000000xi32>
    scf.yield %n_sum : i32
  } else {
    scf.yield %looped : i32
  }
  return %r : i32
}
memref.global "private" @zero : memref<index> = dense<0>
func.func @main() {
  %global = memref.get_global @zero : memref<index>
  %zero = memref.load %global[] : memref<index>
  %count0 = arith.constant 0 : index
  %size0 = arith.constant 0 : index
  %opaque0 = arith.addi %zero, %count0 : index
  %result0 = func.call @run(%opaque0, %size0) : (index, index) -> i32
  vector.print %result0 : i32
  return
}
// EXPECT: 1
// AT-MOST: default allocs=0
// AT-MOST: compact allocs=0
