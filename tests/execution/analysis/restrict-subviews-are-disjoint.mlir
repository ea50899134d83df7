// The left and right halves of a matrix interleave in memory but are disjoint, so neither is copied.
// OUTPUT-LACKS: memref\.copy
!left = memref<2x2xi32, strided<[4, 1]>>
!right = memref<2x2xi32, strided<[4, 1], offset: 2>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %m = memref.alloc() : memref<2x4xi32>
  linalg.fill ins(%k1 : i32) outs(%m : memref<2x4xi32>)
  %a = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<2x4xi32> to !left
  %b = memref.subview %m[0, 2] [2, 2] [1, 1] : memref<2x4xi32> to !right
  %x = bufferization.to_tensor %a restrict writable : !left to tensor<2x2xi32>
  %y = bufferization.to_tensor %b restrict : !right to tensor<2x2xi32>
  %updated = tensor.insert %k9 into %x[%c1, %c0] : tensor<2x2xi32>
  %old = tensor.extract %y[%c0, %c0] : tensor<2x2xi32>
  %new = memref.load %m[%c1, %c3] : memref<2x4xi32>
  %sum = linalg.add ins(%y, %y : tensor<2x2xi32>, tensor<2x2xi32>) outs(%updated : tensor<2x2xi32>) -> tensor<2x2xi32>
  %doubled = tensor.extract %sum[%c1, %c0] : tensor<2x2xi32>
  vector.print %old : i32
  vector.print %new : i32
  vector.print %doubled : i32
  return
}
// EXPECT: 1
// EXPECT: 1
// EXPECT: 2
