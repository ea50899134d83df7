// A writable tensor is only an input, of an op whose result could reuse it.
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @make(%i: index) -> !m {
  %x = arith.index_cast %i : index to i32
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func private @square(%t: !t) -> !t {
  %e = tensor.empty() : !t
  %r = linalg.mul ins(%t, %t : !t, !t) outs(%e : !t) -> !t
  return %r : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %k0 = arith.constant 0 : i32
  %k9 = arith.constant 9 : i32
  %m = func.call @make(%c4) : (index) -> !m
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %e = tensor.empty() : !t
  %c = linalg.copy ins(%t : !t) outs(%e : !t) -> !t
  %u = tensor.insert %k9 into %c[%c0] : !t
  %s = func.call @square(%u) : (!t) -> !t
  %x = tensor.extract %s[%c0] : !t
  vector.print %x : i32
  func.call @print_first(%m) : (!m) -> ()
  %m2 = func.call @make(%c5) : (index) -> !m
  %t2 = bufferization.to_tensor %m2 restrict writable : !m to !t
  %sl = tensor.extract_slice %t2[0] [2] [1] : !t to tensor<2xi32>
  %p = tensor.pad %sl low[0] high[2] {
  ^bb0(%i: index):
    tensor.yield %k0 : i32
  } : tensor<2xi32> to !t
  %q = func.call @square(%p) : (!t) -> !t
  %y = tensor.extract %q[%c0] : !t
  vector.print %y : i32
  func.call @print_first(%m2) : (!m) -> ()
  return
}
// EXPECT: 81
// EXPECT: 4
// EXPECT: 25
// EXPECT: 5
