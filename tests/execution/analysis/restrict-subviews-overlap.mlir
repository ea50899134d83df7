// Two restrict tensors are overlapping subviews of one memref. An update of one must not change the other.
!t = tensor<4xi32>
!a = memref<4xi32, strided<[1]>>
!b = memref<4xi32, strided<[1], offset: 2>>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %m = memref.alloc() : memref<6xi32>
  linalg.fill ins(%k1 : i32) outs(%m : memref<6xi32>)
  %a = memref.subview %m[0] [4] [1] : memref<6xi32> to !a
  %b = memref.subview %m[2] [4] [1] : memref<6xi32> to !b
  %x = bufferization.to_tensor %a restrict writable : !a to !t
  %y = bufferization.to_tensor %b restrict : !b to !t
  %updated = tensor.insert %k9 into %x[%c2] : !t
  %old = tensor.extract %y[%c0] : !t
  %new = tensor.extract %updated[%c2] : !t
  vector.print %old : i32
  vector.print %new : i32
  return
}
// EXPECT: 1
// EXPECT: 9
