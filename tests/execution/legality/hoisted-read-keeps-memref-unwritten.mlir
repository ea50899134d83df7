// Moving the read of %t up would let the first update reach %m.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %u = tensor.insert %k99 into %t[%c0] : !t
  %old = tensor.extract %t[%c0] : !t
  vector.print %old : i32
  %u_element = tensor.extract %u[%c0] : !t
  vector.print %u_element : i32
  %w = tensor.insert %k7 into %t[%c1] : !t
  %w_element = tensor.extract %w[%c1] : !t
  vector.print %w_element : i32
  %v0 = memref.load %m[%c0] : !m
  vector.print %v0 : i32
  %v1 = memref.load %m[%c1] : !m
  vector.print %v1 : i32
  return
}
// EXPECT: 42 99 7 42 7
