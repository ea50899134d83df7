// The op that ends the loop's body uses a buffer of that body.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k10 = arith.constant 10 : i32
  %r:2 = scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c3) step (%c1, %c1) init (%k0, %k1) -> (i32, i32) {
    %m = memref.alloc() : memref<i32>
    %x = arith.index_cast %j : index to i32
    memref.store %x, %m[] : memref<i32>
    scf.reduce(%k10, %k2 : i32, i32) {
    ^bb0(%a: i32, %b: i32):
      %y = memref.load %m[] : memref<i32>
      %sum = arith.addi %a, %b : i32
      %all = arith.addi %sum, %y : i32
      scf.reduce.return %all : i32
    }, {
    ^bb0(%a: i32, %b: i32):
      %product = arith.muli %a, %b : i32
      scf.reduce.return %product : i32
    }
  }
  vector.print %r#0 : i32
  vector.print %r#1 : i32
  return
}
// EXPECT: 66 64
