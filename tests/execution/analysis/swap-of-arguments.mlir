// A callee's loop exchanges its arguments, and the caller reuses one of them.
// PASSES: '--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops'
// MAY-LEAK
func.func private @exchange(%a: tensor<2xi32>, %b: tensor<2xi32>, %n: index) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %a, %q = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    %s = linalg.add ins(%p, %q : tensor<2xi32>, tensor<2xi32>) outs(%p : tensor<2xi32>) -> tensor<2xi32>
    scf.yield %q, %s : tensor<2xi32>, tensor<2xi32>
  }
  return %r#1 : tensor<2xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k9 = arith.constant 9 : i32
  %a = tensor.splat %k2 : tensor<2xi32>
  %b = tensor.splat %k3 : tensor<2xi32>
  %r = func.call @exchange(%a, %b, %c1) : (tensor<2xi32>, tensor<2xi32>, index) -> tensor<2xi32>
  %z = linalg.fill ins(%k9 : i32) outs(%a : tensor<2xi32>) -> tensor<2xi32>
  %p1 = tensor.extract %r[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %z[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  return
}
// EXPECT: 5
// EXPECT: 9
