// The buffer outlives its branch, but its size is valid only there.
// FIRST: --buffer-hoisting
func.func @run(%count: index, %size: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %fallback = memref.alloc(%c1) : memref<?xi32>
  %taken = arith.cmpi ne, %count, %c0 : index
  %chosen = scf.if %taken -> memref<?xi32> {
    %new = memref.alloc(%size) : memref<?xi32>
    scf.yield %new : memref<?xi32>
  } else {
    scf.yield %fallback : memref<?xi32>
  }
  memref.store %one, %chosen[%c0] : memref<?xi32>
  %r = memref.load %chosen[%c0] : memref<?xi32>
  return %r : i32
}
memref.global "private" @zero : memref<index> = dense<0>
func.func @main() {
  %global = memref.get_global @zero : memref<index>
  %zero = memref.load %global[] : memref<index>
  %count0 = arith.constant 0 : index
  %size0 = arith.constant -1 : index
  %opaque0 = arith.addi %zero, %count0 : index
  %result0 = func.call @run(%opaque0, %size0) : (index, index) -> i32
  vector.print %result0 : i32
  %count1 = arith.constant 1 : index
  %size1 = arith.constant 2 : index
  %opaque1 = arith.addi %zero, %count1 : index
  %result1 = func.call @run(%opaque1, %size1) : (index, index) -> i32
  vector.print %result1 : i32
  return
}
// EXPECT: 1 1
