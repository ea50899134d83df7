// An i24 takes four bytes in memory.
!w = memref<64xi24>
func.func @main() {
  %c63 = arith.constant 63 : index
  %one = arith.constant 1 : i24
  %two = arith.constant 2 : i24
  %a = memref.alloc() : !w
  %b = memref.alloc() : !w
  linalg.fill ins(%one : i24) outs(%a : !w)
  linalg.fill ins(%two : i24) outs(%b : !w)
  %x = memref.load %a[%c63] : !w
  %y = memref.load %b[%c63] : !w
  %sum = arith.addi %x, %y : i24
  %wide = arith.extsi %sum : i24 to i32
  vector.print %wide : i32
  return
}
// EXPECT: 3
