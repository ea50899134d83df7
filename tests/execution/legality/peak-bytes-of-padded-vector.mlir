// A vector<5xi32> takes 32 bytes.
// EXPECT: 1
// CHECK-PEAK
func.func @main() {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<1> : vector<5xi32>
  %m = memref.alloc() : memref<10000xvector<5xi32>>
  memref.store %v, %m[%c0] : memref<10000xvector<5xi32>>
  %l = memref.load %m[%c0] : memref<10000xvector<5xi32>>
  %x = vector.extract %l[0] : i32 from vector<5xi32>
  vector.print %x : i32
  return
}
