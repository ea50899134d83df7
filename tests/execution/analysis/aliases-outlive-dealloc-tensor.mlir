// An update and a view are read after the tensor that they come from is freed, here or in a callee.
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @free_tensor(%t: !t) attributes {no_inline} {
  bufferization.dealloc_tensor %t : !t
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %k42 = arith.constant 42 : i32
  %m = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %view = tensor.extract_slice %t[2] [2] [1] : !t to tensor<2xi32>
  %updated = tensor.insert %k7 into %t[%c0] : !t
  bufferization.dealloc_tensor %t : !t
  %a = tensor.extract %updated[%c1] : !t
  %b = tensor.extract %view[%c1] : tensor<2xi32>
  vector.print %a : i32
  vector.print %b : i32

  %n = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%k7 : i32) outs(%n : !m)
  %u = bufferization.to_tensor %n restrict : !m to !t
  %half = tensor.extract_slice %u[2] [2] [1] : !t to tensor<2xi32>
  call @free_tensor(%u) : (!t) -> ()
  %c = tensor.extract %half[%c1] : tensor<2xi32>
  vector.print %c : i32
  return
}
// EXPECT: 42
// EXPECT: 42
// EXPECT: 7
