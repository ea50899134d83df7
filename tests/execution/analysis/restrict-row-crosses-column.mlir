// A row and a column of one global, from two get_global ops, are restrict tensors and share an element.
!t = tensor<4xi32>
!row = memref<4xi32, strided<[1], offset: 4>>
!column = memref<4xi32, strided<[4], offset: 2>>
memref.global "private" @data : memref<4x4xi32> = dense<3>
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k8 = arith.constant 8 : i32
  %m = memref.get_global @data : memref<4x4xi32>
  %n = memref.get_global @data : memref<4x4xi32>
  %row = memref.subview %m[1, 0] [1, 4] [1, 1] : memref<4x4xi32> to !row
  %column = memref.subview %n[0, 2] [4, 1] [1, 1] : memref<4x4xi32> to !column
  %x = bufferization.to_tensor %row restrict writable : !row to !t
  %y = bufferization.to_tensor %column restrict : !column to !t
  %e = tensor.splat %k8 : !t
  %filled = bufferization.materialize_in_destination %e in %x : (!t, !t) -> !t
  %old = tensor.extract %y[%c1] : !t
  %new = memref.load %m[%c1, %c2] : memref<4x4xi32>
  vector.print %old : i32
  vector.print %new : i32
  return
}
// EXPECT: 3
// EXPECT: 8
