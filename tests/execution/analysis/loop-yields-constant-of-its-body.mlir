// A loop writes its carried tensor, and yields a constant defined in its body.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %t = tensor.splat %k1 : tensor<2xi32>
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %t) -> tensor<2xi32> {
    %p1 = tensor.extract %a[%c0] : tensor<2xi32>
    vector.print %p1 : i32
    %u = tensor.insert %k9 into %a[%c0] : tensor<2xi32>
    %p2 = tensor.extract %u[%c0] : tensor<2xi32>
    vector.print %p2 : i32
    %fixed = arith.constant dense<5> : tensor<2xi32>
    scf.yield %fixed : tensor<2xi32>
  }
  return
}
// EXPECT: 1
// EXPECT: 9
// EXPECT: 5
// EXPECT: 9
// EXPECT: 5
// EXPECT: 9
