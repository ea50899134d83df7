// A vector is as long as every dimension of the tensor, but covers one column of it.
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
  %c0 = arith.constant 0 : index
  %m = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %v = arith.constant dense<9> : vector<2xi32>
  %r = vector.transfer_write %v, %m[%c0, %c0] {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>} : vector<2xi32>, tensor<2x2xi32>
  %flat = tensor.collapse_shape %r [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %d = tensor.cast %flat : tensor<4xi32> to tensor<?xi32>
  func.call @show(%d) : (tensor<?xi32>) -> ()
  return
}

// EXPECT: 9 2 9 4
