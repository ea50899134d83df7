// A copy whose result is unused still writes the memref behind its destination.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %k42 = arith.constant 42 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %values = tensor.from_elements %k7, %k1, %k7, %k1 : !t
  %r = linalg.copy ins(%values : !t) outs(%t : !t) -> !t
  %r_element = tensor.extract %r[%c0] : !t
  vector.print %r_element : i32
  %v0 = memref.load %m[%c0] : !m
  vector.print %v0 : i32
  return
}
// EXPECT: 7 7
