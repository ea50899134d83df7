// An element-wise op reads one restrict subview and writes another that starts one element later.
!t = tensor<4xi32>
!s = memref<4xi32, strided<[1], offset: ?>>
memref.global "private" @data : memref<6xi32> = dense<[1, 2, 3, 4, 5, 6]>
func.func @shift(%m: memref<6xi32>, %i: index) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %next = arith.addi %i, %c1 : index
  %a = memref.subview %m[%i] [4] [1] : memref<6xi32> to !s
  %b = memref.subview %m[%next] [4] [1] : memref<6xi32> to !s
  %x = bufferization.to_tensor %a restrict : !s to !t
  %e = tensor.empty() : !t
  %sum = linalg.add ins(%x, %x : !t, !t) outs(%e : !t) -> !t
  bufferization.materialize_in_destination %sum in restrict writable %b : (!t, !s) -> ()
  return
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %m = memref.get_global @data : memref<6xi32>
  func.call @shift(%m, %c1) : (memref<6xi32>, index) -> ()
  %v = memref.load %m[%c5] : memref<6xi32>
  vector.print %v : i32
  return
}
// EXPECT: 10
