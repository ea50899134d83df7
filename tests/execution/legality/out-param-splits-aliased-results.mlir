// Both results are one buffer.
// EXPECT: 42
func.func private @make() -> (memref<4xi32>, memref<*xi32>) {
  %k = arith.constant 1 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k : i32) outs(%m : memref<4xi32>)
  %u = memref.cast %m : memref<4xi32> to memref<*xi32>
  return %m, %u : memref<4xi32>, memref<*xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k = arith.constant 42 : i32
  %m, %u = func.call @make() : () -> (memref<4xi32>, memref<*xi32>)
  memref.store %k, %m[%c0] : memref<4xi32>
  %r = memref.cast %u : memref<*xi32> to memref<4xi32>
  %v = memref.load %r[%c0] : memref<4xi32>
  vector.print %v : i32
  return
}
