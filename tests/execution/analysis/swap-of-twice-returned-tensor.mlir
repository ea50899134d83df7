// An exchanged buffer has a second name, from a call that returned it twice.
func.func private @twins() -> (tensor<2xi32>, tensor<2xi32>) {
  %k2 = arith.constant 2 : i32
  %t = tensor.splat %k2 : tensor<2xi32>
  return %t, %t : tensor<2xi32>, tensor<2xi32>
}
func.func @reuse(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k3 = arith.constant 3 : i32
  %k9 = arith.constant 9 : i32
  %a, %twin = func.call @twins() : () -> (tensor<2xi32>, tensor<2xi32>)
  %b = tensor.splat %k3 : tensor<2xi32>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    %s = linalg.add ins(%p, %q : tensor<2xi32>, tensor<2xi32>) outs(%p : tensor<2xi32>) -> tensor<2xi32>
    scf.yield %q, %s : tensor<2xi32>, tensor<2xi32>
  }
  %z = linalg.fill ins(%k9 : i32) outs(%twin : tensor<2xi32>) -> tensor<2xi32>
  %p1 = tensor.extract %r#1[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %z[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  return
}
func.func @main() {
  %c1 = arith.constant 1 : index
  func.call @reuse(%c1) : (index) -> ()
  return
}
// EXPECT: 5
// EXPECT: 9
