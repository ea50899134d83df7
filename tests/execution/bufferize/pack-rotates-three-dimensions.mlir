// A permutation that is not its own inverse, with tiles listed out of order.
func.func private @show(%t: tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %v = tensor.extract %t[%i] : tensor<?xi32>
    vector.print %v : i32
  }
  return
}

func.func @main() {
  %flat = arith.constant dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]> : tensor<16xi32>
  %t = tensor.expand_shape %flat [[0, 1, 2]] output_shape [2, 2, 4] : tensor<16xi32> into tensor<2x2x4xi32>
  %tiles = tensor.empty() : tensor<2x2x1x2x2xi32>
  %p = linalg.pack %t outer_dims_perm = [1, 2, 0] inner_dims_pos = [2, 0] inner_tiles = [2, 2] into %tiles : tensor<2x2x4xi32> -> tensor<2x2x1x2x2xi32>
  %a = tensor.collapse_shape %p [[0, 1, 2, 3, 4]] : tensor<2x2x1x2x2xi32> into tensor<16xi32>
  %a_any = tensor.cast %a : tensor<16xi32> to tensor<?xi32>
  func.call @show(%a_any) : (tensor<?xi32>) -> ()
  %plain = tensor.empty() : tensor<2x2x3xi32>
  %u = linalg.unpack %p outer_dims_perm = [1, 2, 0] inner_dims_pos = [2, 0] inner_tiles = [2, 2] into %plain : tensor<2x2x1x2x2xi32> -> tensor<2x2x3xi32>
  %b = tensor.collapse_shape %u [[0, 1, 2]] : tensor<2x2x3xi32> into tensor<12xi32>
  %b_any = tensor.cast %b : tensor<12xi32> to tensor<?xi32>
  func.call @show(%b_any) : (tensor<?xi32>) -> ()
  return
}

// EXPECT: 0 8 1 9 2 10 3 11 4 12 5 13 6 14 7 15
// EXPECT: 0 1 2 4 5 6 8 9 10 12 13 14
