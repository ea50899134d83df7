// vector.scatter needs unit stride, so it must not run on the slice that its result is inserted in.
// EXPECT: 5
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k9 = arith.constant 9 : i32
  %t = tensor.splat %k9 : tensor<4x2xi32>
  %e = tensor.empty() : tensor<4xi32>
  %z = linalg.fill ins(%k0 : i32) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %idx = arith.constant dense<[1, 3]> : vector<2xi32>
  %mask = arith.constant dense<true> : vector<2xi1>
  %vals = arith.constant dense<[5, 6]> : vector<2xi32>
  %s = vector.scatter %z[%c0] [%idx], %mask, %vals : tensor<4xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> -> tensor<4xi32>
  %r = tensor.insert_slice %s into %t[0, 0] [4, 1] [1, 1] : tensor<4xi32> into tensor<4x2xi32>
  %v = tensor.extract %r[%c1, %c0] : tensor<4x2xi32>
  vector.print %v : i32
  return
}
