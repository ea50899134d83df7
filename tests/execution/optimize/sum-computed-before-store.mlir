// The sum must not sink below the store, although its input is read again later.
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
  %a = linalg.add ins(%t, %t : !t, !t) outs(%e : !t) -> !t
  memref.store %k9, %m[%c0] : !m
  %b = linalg.mul ins(%a, %t : !t, !t) outs(%e : !t) -> !t
  %x = tensor.extract %a[%c0] : !t
  %y = tensor.extract %b[%c1] : !t
  vector.print %x : i32
  vector.print %y : i32
  return
}
// EXPECT: 2 2
