// vector<3xi32> takes 16 bytes, so the two temporaries must lie 1600 bytes apart.
func.func @run(%count: index, %size: index) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %last = arith.constant 99 : index
  %sevens = arith.constant dense<7> : vector<3xi32>
  %nines = arith.constant dense<9> : vector<3xi32>
  %a = memref.alloc() : memref<100xvector<3xi32>>
  %b = memref.alloc() : memref<100xvector<3xi32>>
  scf.for %i = %c0 to %count step %c1 {
    memref.store %sevens, %a[%i] : memref<100xvector<3xi32>>
    memref.store %nines, %b[%i] : memref<100xvector<3xi32>>
  }
  %from_a = memref.load %a[%last] : memref<100xvector<3xi32>>
  %from_b = memref.load %b[%last] : memref<100xvector<3xi32>>
  %product = arith.muli %from_a, %from_b : vector<3xi32>
  %r = vector.extract %product[2] : i32 from vector<3xi32>
  return %r : i32
}
memref.global "private" @zero : memref<index> = dense<0>
func.func @main() {
  %global = memref.get_global @zero : memref<index>
  %zero = memref.load %global[] : memref<index>
  %count0 = arith.constant 100 : index
  %size0 = arith.constant 0 : index
  %opaque0 = arith.addi %zero, %count0 : index
  %result0 = func.call @run(%opaque0, %size0) : (index, index) -> i32
  vector.print %result0 : i32
  return
}
// EXPECT: 63
// AT-MOST: compact allocs=1
