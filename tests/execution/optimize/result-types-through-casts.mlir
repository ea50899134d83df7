// `upstream` removes a cast that feeds a return, so these result types depend on the op that defines each buffer.
!static = tensor<4xi32>
!dynamic = tensor<?xi32>
!strided = memref<4xi32, strided<[?], offset: ?>>
func.func @updated_cast(%t: !static, %x: i32) -> !dynamic attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %cast = tensor.cast %t : !static to !dynamic
  %updated = tensor.insert %x into %cast[%c1] : !dynamic
  return %updated : !dynamic
}
func.func @call_and_slice(%t: !static, %x: i32) -> (!dynamic, tensor<2xi32>) attributes {no_inline} {
  %updated = call @updated_cast(%t, %x) : (!static, i32) -> !dynamic
  %new = tensor.splat %x : !static
  %slice = tensor.extract_slice %new[1] [2] [2] : !static to tensor<2xi32>
  return %updated, %slice : !dynamic, tensor<2xi32>
}
func.func @tensor_of_cast_buffer(%x: i32) -> !static attributes {no_inline} {
  %buffer = memref.alloc() : memref<4xi32>
  %cast = memref.cast %buffer : memref<4xi32> to !strided
  %t = bufferization.to_tensor %cast restrict writable : !strided to !static
  %filled = linalg.fill ins(%x : i32) outs(%t : !static) -> !static
  return %filled : !static
}
func.func @contiguous_copy_of_cast(%t: !static) -> memref<?xi32> attributes {no_inline} {
  %cast = tensor.cast %t : !static to !dynamic
  %buffer = bufferization.to_buffer %cast read_only : !dynamic to memref<?xi32>
  return %buffer : memref<?xi32>
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %threes = call @tensor_of_cast_buffer(%k3) : (i32) -> !static
  %results:2 = call @call_and_slice(%threes, %k7) : (!static, i32) -> (!dynamic, tensor<2xi32>)
  %a = tensor.extract %results#0[%c1] : !dynamic
  %b = tensor.extract %results#0[%c2] : !dynamic
  %c = tensor.extract %results#1[%c1] : tensor<2xi32>
  vector.print %a : i32
  vector.print %b : i32
  vector.print %c : i32
  return
}
// EXPECT: 7 3 7
