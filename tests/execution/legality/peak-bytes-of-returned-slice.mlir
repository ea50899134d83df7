// A returned slice keeps its whole allocation live.
// EXPECT: 1
// EXPECT: 1
// EXPECT: 1
// CHECK-PEAK
func.func private @head(%x: i32) -> tensor<4xi32> attributes {no_inline} {
  %t = tensor.splat %x : tensor<100000xi32>
  %s = tensor.extract_slice %t[0] [4] [1] : tensor<100000xi32> to tensor<4xi32>
  return %s : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k = arith.constant 1 : i32
  %a = func.call @head(%k) : (i32) -> tensor<4xi32>
  %b = func.call @head(%k) : (i32) -> tensor<4xi32>
  %c = func.call @head(%k) : (i32) -> tensor<4xi32>
  %x = tensor.extract %a[%c0] : tensor<4xi32>
  %y = tensor.extract %b[%c0] : tensor<4xi32>
  %z = tensor.extract %c[%c0] : tensor<4xi32>
  vector.print %x : i32
  vector.print %y : i32
  vector.print %z : i32
  return
}
