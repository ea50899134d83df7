// Only the two uses of one reshape give the last loop its length.
!t = tensor<4xi32>
#id2 = affine_map<(i, j) -> (i, j)>
#swap = affine_map<(i, j) -> (j, i)>
!s = tensor<2x2xi32>
#all = affine_map<(i, j, k) -> (i, j, k)>
func.func @squares(%a: !s) -> !s attributes {no_inline} {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %own = linalg.add ins(%a, %a : !s, !s) outs(%a : !s) -> !s
  %e = tensor.empty() : !s
  %n = linalg.generic {indexing_maps = [#swap, #id2], iterator_types = ["parallel", "parallel"]} ins(%own : !s) outs(%e : !s) {
  ^bb0(%x: i32, %unused: i32):
    %y = arith.addi %x, %k1 : i32
    linalg.yield %y : i32
  } -> !s
  %w = tensor.expand_shape %n [[0], [1, 2]] output_shape [2, 2, 1] : !s into tensor<2x2x1xi32>
  %zero = linalg.fill ins(%k0 : i32) outs(%e : !s) -> !s
  %r = linalg.generic {indexing_maps = [#all, #all, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%w, %w : tensor<2x2x1xi32>, tensor<2x2x1xi32>) outs(%zero : !s) {
  ^bb0(%x: i32, %y: i32, %sum: i32):
    %p = arith.muli %x, %y : i32
    %q = arith.addi %p, %sum : i32
    linalg.yield %q : i32
  } -> !s
  return %r : !s
}
func.func private @show(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    vector.print %x : i32
  }
  return
}
func.func @main() {
  %a = arith.constant dense<[[1, 2], [3, 4]]> : !s
  %r = call @squares(%a) : (!s) -> !s
  %flat = tensor.collapse_shape %r [[0, 1]] : !s into !t
  %flat_shown = tensor.cast %flat : tensor<4xi32> to tensor<?xi32>
  func.call @show(%flat_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 9 49 25 81
