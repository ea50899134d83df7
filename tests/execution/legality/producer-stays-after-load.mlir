// The fill must not write the slice of %m before the callee has read it.
!t = tensor<4xi32>
!h = tensor<2xi32>
!m = memref<4xi32>
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %e = tensor.empty() : !h
  %row = linalg.fill ins(%k99 : i32) outs(%e : !h) -> !h
  func.call @print_first(%m) : (!m) -> ()
  %r = tensor.insert_slice %row into %t[0] [2] [1] : !h into !t
  %r_element = tensor.extract %r[%c0] : !t
  vector.print %r_element : i32
  return
}
// EXPECT: 42 99
