// The peak counts masks, padded vectors of rank 2, odd integers and complex numbers as LLVM stores them.
// CHECK-PEAK
func.func @main() {
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<10000xvector<8xi1>>
  %b = memref.alloc() : memref<1000xvector<3x3xf32>>
  %c = memref.alloc() : memref<10000xi24>
  %d = memref.alloc() : memref<1000xcomplex<f64>>
  %e = memref.alloc() : memref<10000xvector<3xi16>>
  func.call @use(%a, %b, %c, %d, %e) : (memref<10000xvector<8xi1>>, memref<1000xvector<3x3xf32>>, memref<10000xi24>, memref<1000xcomplex<f64>>, memref<10000xvector<3xi16>>) -> ()
  vector.print %k1 : i32
  return
}
func.func @use(%a: memref<10000xvector<8xi1>>, %b: memref<1000xvector<3x3xf32>>, %c: memref<10000xi24>, %d: memref<1000xcomplex<f64>>, %e: memref<10000xvector<3xi16>>) attributes {no_inline} {
  return
}
// EXPECT: 1
