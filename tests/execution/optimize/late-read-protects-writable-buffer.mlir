// The old contents are read after the update, so `upstream` leaves the caller's buffer alone.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @update(%m: !m, %i: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %u = tensor.insert %k9 into %t[%c0] : !t
  %x = tensor.extract %t[%i] : !t
  %y = tensor.extract %u[%i] : !t
  %sum = arith.addi %x, %y : i32
  return %sum : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k1 : i32) outs(%m : !m)
  %x = call @update(%m, %c0) : (!m, index) -> i32
  %y = memref.load %m[%c0] : !m
  vector.print %x : i32
  vector.print %y : i32
  return
}
// EXPECT: 10 1
