// A linalg body reads, with tensor.extract and in reverse order, the tensor that its op overwrites.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %t = tensor.from_elements %k1, %k2, %k3, %k4 : tensor<4xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%t : tensor<4xi32>) {
  ^bb0(%unused: i32):
    %i = linalg.index 0 : index
    %j = arith.subi %c3, %i : index
    %v = tensor.extract %t[%j] : tensor<4xi32>
    linalg.yield %v : i32
  } -> tensor<4xi32>
  %p1 = tensor.extract %r[%c0] : tensor<4xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %r[%c3] : tensor<4xi32>
  vector.print %p2 : i32
  return
}
// EXPECT: 4
// EXPECT: 1
