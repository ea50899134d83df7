// The update goes to the copy, so the caller's buffer stays as it was.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @update(%m: !m) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k9 = arith.constant 9 : i32
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%t : !t) outs(%e : !t) -> !t
  %u = tensor.insert %k9 into %copy[%c0] : !t
  %x = tensor.extract %u[%c1] : !t
  return %x : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k1 : i32) outs(%m : !m)
  %x = call @update(%m) : (!m) -> i32
  %y = memref.load %m[%c0] : !m
  vector.print %x : i32
  vector.print %y : i32
  return
}
// EXPECT: 1 1
