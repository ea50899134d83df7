// The tensor and the memref are one buffer, and the copy is taken before the store.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func private @run(%t: !t, %m: !m) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%t : !t) outs(%e : !t) -> !t
  memref.store %k9, %m[%c0] : !m
  %x = tensor.extract %copy[%c0] : !t
  return %x : i32
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k1 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict : !m to !t
  %x = call @run(%t, %m) : (!t, !m) -> i32
  vector.print %x : i32
  return
}
// EXPECT: 1
