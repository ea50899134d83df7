// The caller updates a result that is the callee's constant. Without deallocation nothing clones it.
// PASSES: --one-shot-bufferize=bufferize-function-boundaries
// MAY-LEAK
func.func private @fives() -> tensor<2xi32> {
  %t = arith.constant dense<5> : tensor<2xi32>
  return %t : tensor<2xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %a = func.call @fives() : () -> tensor<2xi32>
  %u = tensor.insert %k9 into %a[%c0] : tensor<2xi32>
  %p1 = tensor.extract %u[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  %b = func.call @fives() : () -> tensor<2xi32>
  %p2 = tensor.extract %b[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  return
}
// EXPECT: 9
// EXPECT: 5
