// Each iteration reads its neighbours' old values, so it needs a second buffer, but not one for each iteration.
// AT-MOST: default allocs=3
// AT-MOST: compact allocs=3
#shift = affine_map<(i) -> (3 - i)>
#same = affine_map<(i) -> (i)>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %trips = arith.constant 11 : index
  %one = arith.constant 1 : i32
  %start = arith.constant dense<[10, 20, 30, 40]> : tensor<4xi32>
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
  %second = tensor.extract %r[%c1] : tensor<4xi32>
  vector.print %first : i32
  vector.print %second : i32
  return
}
// EXPECT: 51 41
