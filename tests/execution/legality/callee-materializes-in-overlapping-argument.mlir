// The caller passes a tensor of a memref, and a shifted view of that memref as the destination.
!s = memref<3xi32, strided<[2], offset: 2>>
memref.global "private" @line : memref<8xi32> = dense<[1, 0, 2, 0, 3, 0, 4, 0]>
func.func private @store(%t: tensor<3xi32>, %d: !s) {
  bufferization.materialize_in_destination %t in writable %d : (tensor<3xi32>, !s) -> ()
  return
}
func.func @main() {
  %c6 = arith.constant 6 : index
  %l = memref.get_global @line : memref<8xi32>
  %u = bufferization.to_tensor %l restrict : memref<8xi32> to tensor<8xi32>
  %src = tensor.extract_slice %u[0] [3] [2] : tensor<8xi32> to tensor<3xi32>
  %d = memref.subview %l[2] [3] [2] : memref<8xi32> to !s
  func.call @store(%src, %d) : (tensor<3xi32>, !s) -> ()
  %c = memref.load %l[%c6] : memref<8xi32>
  vector.print %c : i32
  return
}
// EXPECT: 3
