// A memref is written, directly and through a view, while tensors of its old contents are still needed.
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%m : memref<4xi32>)
  %t = bufferization.to_tensor %m : memref<4xi32> to tensor<4xi32>
  memref.store %k2, %m[%c0] : memref<4xi32>
  %p1 = tensor.extract %t[%c0] : tensor<4xi32>
  vector.print %p1 : i32
  %n = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k3 : i32) outs(%n : memref<4xi32>)
  %u = bufferization.to_tensor %n restrict : memref<4xi32> to tensor<4xi32>
  %view = memref.subview %n[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
  memref.store %k4, %view[%c0] : memref<2xi32, strided<[1]>>
  %p2 = tensor.extract %u[%c0] : tensor<4xi32>
  vector.print %p2 : i32
  return
}
// EXPECT: 1
// EXPECT: 3
