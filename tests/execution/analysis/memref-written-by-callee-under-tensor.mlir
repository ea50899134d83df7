// A callee writes the memref that a tensor of its caller came from.
func.func private @poke(%m: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %k2 = arith.constant 2 : i32
  memref.store %k2, %m[%c0] : memref<4xi32>
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%m : memref<4xi32>)
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  func.call @poke(%m) : (memref<4xi32>) -> ()
  %p1 = tensor.extract %t[%c0] : tensor<4xi32>
  vector.print %p1 : i32
  return
}
// EXPECT: 1
