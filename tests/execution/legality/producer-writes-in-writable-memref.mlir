// Nothing accesses %m between the fill and the insertion, so the fill needs no buffer.
!t = tensor<4xi32>
!h = tensor<2xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %e = tensor.empty() : !h
  %row = linalg.fill ins(%k99 : i32) outs(%e : !h) -> !h
  %r = tensor.insert_slice %row into %t[0] [2] [1] : !h into !t
  %r_element = tensor.extract %r[%c0] : !t
  vector.print %r_element : i32
  %v0 = memref.load %m[%c0] : !m
  vector.print %v0 : i32
  %v2 = memref.load %m[%c2] : !m
  vector.print %v2 : i32
  return
}
// AT-MOST: default allocs=1
// EXPECT: 99 99 42
