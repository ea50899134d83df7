// A loop that writes nothing yields one tensor twice and a constant; the caller updates them.
// PASSES: '--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops'
// MAY-LEAK
func.func private @pass_around(%n: index) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %t = tensor.splat %k1 : tensor<2xi32>
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t, %b = %t, %c = %t) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) {
    %twos = tensor.splat %k2 : tensor<2xi32>
    %fixed = arith.constant dense<5> : tensor<2xi32>
    scf.yield %twos, %twos, %fixed : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
  }
  return %r#0, %r#1, %r#2 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k8 = arith.constant 8 : i32
  %k9 = arith.constant 9 : i32
  %r:3 = func.call @pass_around(%c2) : (index) -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>)
  %u = tensor.insert %k9 into %r#0[%c0] : tensor<2xi32>
  %v = tensor.insert %k8 into %r#2[%c0] : tensor<2xi32>
  %p1 = tensor.extract %u[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %r#1[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  %p3 = tensor.extract %v[%c0] : tensor<2xi32>
  vector.print %p3 : i32
  return
}
// EXPECT: 9
// EXPECT: 2
// EXPECT: 8
