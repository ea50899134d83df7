// A tensor is updated while a read-only memref of its old contents is still in use.
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %t = tensor.splat %k1 : tensor<4xi32>
  %m = bufferization.to_buffer %t read_only : tensor<4xi32> to memref<4xi32>
  %u = tensor.insert %k9 into %t[%c0] : tensor<4xi32>
  %v = memref.load %m[%c0] : memref<4xi32>
  vector.print %v : i32
  %p1 = tensor.extract %u[%c0] : tensor<4xi32>
  vector.print %p1 : i32
  return
}
// EXPECT: 1
// EXPECT: 9
