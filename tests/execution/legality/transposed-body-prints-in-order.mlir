// A body that prints keeps its loop order.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %k42 = arith.constant 42 : i32
  %t = tensor.from_elements %k0, %k1, %k7, %k42 : tensor<2x2xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %n = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>],
                       iterator_types = ["parallel", "parallel"]} ins(%t : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    vector.print %in : i32
    %next = arith.addi %in, %k1 : i32
    linalg.yield %next : i32
  } -> tensor<2x2xi32>
  %r = linalg.add ins(%n, %n : tensor<2x2xi32>, tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  %v = tensor.extract %r[%c0, %c1] : tensor<2x2xi32>
  vector.print %v : i32
  return
}
// EXPECT: 0 7 1 42 16
