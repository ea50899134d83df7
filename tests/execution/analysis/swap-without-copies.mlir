// A loop exchanges two buffers of its own on every iteration, and allocates nothing.
// AT-MOST: upstream allocs=2
func.func @fibonacci(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %a = tensor.splat %k0 : tensor<2xi32>
  %b = tensor.splat %k1 : tensor<2xi32>
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    %s = linalg.add ins(%p, %q : tensor<2xi32>, tensor<2xi32>) outs(%p : tensor<2xi32>) -> tensor<2xi32>
    scf.yield %q, %s : tensor<2xi32>, tensor<2xi32>
  }
  %p1 = tensor.extract %r#0[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %r#1[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  return
}
func.func @main() {
  %c5 = arith.constant 5 : index
  func.call @fibonacci(%c5) : (index) -> ()
  return
}
// EXPECT: 5
// EXPECT: 8
