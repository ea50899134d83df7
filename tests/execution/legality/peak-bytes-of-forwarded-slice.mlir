// A wrapper returns a small reshaped slice of a large allocation, which the peak counts in full.
// CHECK-PEAK
!t = tensor<4xi32>
func.func private @head(%x: i32, %c: i1) -> !t attributes {no_inline} {
  %t = tensor.splat %x : tensor<100000xi32>
  %s = tensor.extract_slice %t[4] [4] [1] : tensor<100000xi32> to !t
  %r = tensor.expand_shape %s [[0, 1]] output_shape [2, 2] : !t into tensor<2x2xi32>
  %q = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xi32> into !t
  return %q : !t
}
func.func private @wrap(%x: i32) -> !t attributes {no_inline} {
  %true = arith.constant true
  %a = func.call @head(%x, %true) : (i32, i1) -> !t
  return %a : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %a = func.call @wrap(%k1) : (i32) -> !t
  %b = func.call @wrap(%k2) : (i32) -> !t
  %x = tensor.extract %a[%c0] : !t
  %y = tensor.extract %b[%c0] : !t
  vector.print %x : i32
  vector.print %y : i32
  return
}
// EXPECT: 1
// EXPECT: 2
