// A call's result has contents although the operand that it may alias has none.
func.func private @or_ones(%keep: i1, %t: tensor<2xi32>) -> tensor<2xi32> {
  %k1 = arith.constant 1 : i32
  %ones = tensor.splat %k1 : tensor<2xi32>
  %r = arith.select %keep, %t, %ones : tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %false = arith.constant false
  %e = tensor.empty() : tensor<2xi32>
  %r = func.call @or_ones(%false, %e) : (i1, tensor<2xi32>) -> tensor<2xi32>
  %u = tensor.insert %k9 into %r[%c0] : tensor<2xi32>
  %p1 = tensor.extract %r[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %u[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  return
}
// EXPECT: 1
// EXPECT: 9
