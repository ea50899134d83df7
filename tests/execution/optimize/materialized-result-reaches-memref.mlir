// The program relies on the write reaching the memref.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k1 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %e = tensor.empty() : !t
  %s = linalg.add ins(%t, %t : !t, !t) outs(%e : !t) -> !t
  %r = bufferization.materialize_in_destination %s in %t : (!t, !t) -> !t
  %b = bufferization.to_buffer %r read_only : !t to !m
  %x = memref.load %b[%c0] : !m
  %y = memref.load %m[%c0] : !m
  vector.print %x : i32
  vector.print %y : i32
  return
}
// EXPECT: 2 2
