// A buffer that is stored in a local container is freed.
// EXPECT: 42
func.func @main() {
  %c0 = arith.constant 0 : index
  %k = arith.constant 42 : i32
  %table = memref.alloca() : memref<1xmemref<4xi32>>
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k : i32) outs(%m : memref<4xi32>)
  memref.store %m, %table[%c0] : memref<1xmemref<4xi32>>
  %l = memref.load %table[%c0] : memref<1xmemref<4xi32>>
  %v = memref.load %l[%c0] : memref<4xi32>
  vector.print %v : i32
  return
}
