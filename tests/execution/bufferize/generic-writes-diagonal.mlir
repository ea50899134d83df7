// A linalg.generic ignores its init but writes only the diagonal, so a copy of the init needs its contents.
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
  %zero = arith.constant 0 : i32
  %m = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]} outs(%m : tensor<2x2xi32>) {
  ^bb0(%old: i32):
    linalg.yield %zero : i32
  } -> tensor<2x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %d = tensor.cast %flat : tensor<4xi32> to tensor<?xi32>
  func.call @show(%d) : (tensor<?xi32>) -> ()
  return
}

// EXPECT: 0 2 3 0
