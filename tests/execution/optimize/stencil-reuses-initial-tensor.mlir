// The buffer that the loop starts from is its own, so it is one of the two.
// AT-MOST: default allocs=2
// AT-MOST: compact allocs=2
#shift = affine_map<(i) -> (3 - i)>
#same = affine_map<(i) -> (i)>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %trips = arith.constant 11 : index
  %one = arith.constant 1 : i32
  %ten = arith.constant 10 : i32
  %start = tensor.from_elements %ten, %one, %one, %one : tensor<4xi32>
  %r = scf.for %i = %c0 to %trips step %c1 iter_args(%old = %start) -> tensor<4xi32> {
    %e = tensor.empty() : tensor<4xi32>
    %new = linalg.generic {indexing_maps = [#shift, #same], iterator_types = ["parallel"]}
        ins(%old : tensor<4xi32>) outs(%e : tensor<4xi32>) {
    ^bb0(%x: i32, %unused: i32):
      %y = arith.addi %x, %one : i32
      linalg.yield %y : i32
    } -> tensor<4xi32>
    scf.yield %new : tensor<4xi32>
  }
  %first = tensor.extract %r[%c0] : tensor<4xi32>
  %c3 = arith.constant 3 : index
  %second = tensor.extract %r[%c3] : tensor<4xi32>
  vector.print %first : i32
  vector.print %second : i32
  return
}
// EXPECT: 12 21
