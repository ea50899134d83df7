// The load precedes every write of %t, so the fill must not write the slice of %m before it.
// EXPECT: 42
// EXPECT: 99
// EXPECT: 99
func.func @main() {
  %c0 = arith.constant 0 : index
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k42 : i32) outs(%m : memref<4xi32>)
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %e = tensor.empty() : tensor<2xi32>
  %row = linalg.fill ins(%k99 : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %new = tensor.extract %row[%c0] : tensor<2xi32>
  %old = memref.load %m[%c0] : memref<4xi32>
  %r = tensor.insert_slice %row into %t[0] [2] [1] : tensor<2xi32> into tensor<4xi32>
  %v = tensor.extract %r[%c0] : tensor<4xi32>
  vector.print %old : i32
  vector.print %new : i32
  vector.print %v : i32
  return
}
