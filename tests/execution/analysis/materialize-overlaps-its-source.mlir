// The source of each copy is a column of the memref that it is copied to, shifted by one row.
!m = memref<4x2xi32>
!t = tensor<4x2xi32>
!column = memref<3xi32, strided<[2], offset: 2>>
func.func @shift_read_only(%m: !m) {
  %t = bufferization.to_tensor %m restrict : !m to !t
  %s = tensor.extract_slice %t[0, 0] [3, 1] [1, 1] : !t to tensor<3xi32>
  %d = memref.subview %m[1, 0] [3, 1] [1, 1] : !m to !column
  bufferization.materialize_in_destination %s in writable %d : (tensor<3xi32>, !column) -> ()
  return
}
func.func @shift_in_tensor(%m: !m) {
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %s = tensor.extract_slice %t[0, 0] [3, 1] [1, 1] : !t to tensor<3xi32>
  %d = tensor.extract_slice %t[1, 0] [3, 1] [1, 1] : !t to tensor<3xi32>
  %r = bufferization.materialize_in_destination %s in %d : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return
}
func.func @shift_between_two_tensors(%m: !m) {
  %source = bufferization.to_tensor %m restrict : !m to !t
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %s = tensor.extract_slice %source[0, 0] [3, 1] [1, 1] : !t to tensor<3xi32>
  %d = tensor.extract_slice %t[1, 0] [3, 1] [1, 1] : !t to tensor<3xi32>
  %r = bufferization.materialize_in_destination %s in %d : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  return
}
func.func @shift_by_insertion(%m: !m) {
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %s = tensor.extract_slice %t[0, 0] [3, 1] [1, 1] : !t to tensor<3xi32>
  %r = tensor.insert_slice %s into %t[1, 0] [3, 1] [1, 1] : tensor<3xi32> into !t
  bufferization.materialize_in_destination %r in writable %m : (!t, !m) -> ()
  return
}
func.func @print_and_reset(%m: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %v = memref.load %m[%i, %c0] : !m
    vector.print %v : i32
    %k = arith.index_cast %i : index to i32
    memref.store %k, %m[%i, %c0] : !m
  }
  return
}
memref.global "private" @data : !m = dense<[[0, 9], [1, 9], [2, 9], [3, 9]]>
func.func @main() {
  %m = memref.get_global @data : !m
  call @shift_read_only(%m) : (!m) -> ()
  call @print_and_reset(%m) : (!m) -> ()
  call @shift_in_tensor(%m) : (!m) -> ()
  call @print_and_reset(%m) : (!m) -> ()
  call @shift_between_two_tensors(%m) : (!m) -> ()
  call @print_and_reset(%m) : (!m) -> ()
  call @shift_by_insertion(%m) : (!m) -> ()
  call @print_and_reset(%m) : (!m) -> ()
  return
}
// EXPECT: 0
// EXPECT: 0
// EXPECT: 1
// EXPECT: 2
// EXPECT: 0
// EXPECT: 0
// EXPECT: 1
// EXPECT: 2
// EXPECT: 0
// EXPECT: 0
// EXPECT: 1
// EXPECT: 2
// EXPECT: 0
// EXPECT: 0
// EXPECT: 1
// EXPECT: 2
