// The copy is a snapshot of a buffer that is then written and freed.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k1 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict : !m to !t
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%t : !t) outs(%e : !t) -> !t
  memref.store %k9, %m[%c0] : !m
  %x = tensor.extract %copy[%c0] : !t
  %y = memref.load %m[%c0] : !m
  vector.print %x : i32
  vector.print %y : i32
  memref.dealloc %m : !m
  %z = tensor.extract %copy[%c1] : !t
  vector.print %z : i32
  return
}
// EXPECT: 1 9 1
