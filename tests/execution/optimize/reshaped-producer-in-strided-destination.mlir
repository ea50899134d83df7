!t = tensor<4xi32>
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
  %all = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %own = linalg.add ins(%all, %all : tensor<3x4xi32>, tensor<3x4xi32>) outs(%all : tensor<3x4xi32>) -> tensor<3x4xi32>
  %row = tensor.extract_slice %own[1, 0] [1, 4] [1, 1] : tensor<3x4xi32> to !t
  %e = tensor.empty() : !t
  %s = linalg.add ins(%row, %row : !t, !t) outs(%e : !t) -> !t
  %square = tensor.expand_shape %s [[0, 1]] output_shape [2, 2] : !t into tensor<2x2xi32>
  %r = tensor.insert_slice %square into %own[0, 0] [2, 2] [1, 2] : tensor<2x2xi32> into tensor<3x4xi32>
  %e2 = tensor.empty() : tensor<2x2xi32>
  %t = linalg.transpose ins(%square : tensor<2x2xi32>) outs(%e2 : tensor<2x2xi32>) permutation = [1, 0]
  %line = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xi32> into !t
  %q = tensor.insert_slice %line into %r[1, 0] [1, 4] [1, 1] : !t into tensor<3x4xi32>
  %flat = tensor.collapse_shape %q [[0, 1]] : tensor<3x4xi32> into tensor<12xi32>
  %flat_shown = tensor.cast %flat : tensor<12xi32> to tensor<?xi32>
  func.call @show(%flat_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 20 4 24 8 20 28 24 32 18 20 22 24
