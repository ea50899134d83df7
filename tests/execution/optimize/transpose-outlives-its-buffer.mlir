func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k5 = arith.constant 5 : i32
  %m = memref.alloc() : memref<2x2xi32>
  linalg.fill ins(%k1 : i32) outs(%m : memref<2x2xi32>)
  memref.store %k5, %m[%c0, %c1] : memref<2x2xi32>
  %t = bufferization.to_tensor %m restrict : memref<2x2xi32> to tensor<2x2xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %p = linalg.transpose ins(%t : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  linalg.fill ins(%k0 : i32) outs(%m : memref<2x2xi32>)
  %s = linalg.add ins(%p, %p : tensor<2x2xi32>, tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  %x = tensor.extract %s[%c1, %c0] : tensor<2x2xi32>
  vector.print %x : i32
  return
}
// EXPECT: 10
