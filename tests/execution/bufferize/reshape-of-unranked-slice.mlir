// An unranked tensor hides that its buffer is strided, and is then reshaped.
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

func.func private @flatten(%t: tensor<*xi32>) -> tensor<4xi32> {
  %shape = arith.constant dense<4> : tensor<1xindex>
  %r = tensor.reshape %t(%shape) : (tensor<*xi32>, tensor<1xindex>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @main() {
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %right = tensor.extract_slice %m[0, 1] [2, 2] [1, 1] : tensor<2x3xi32> to tensor<2x2xi32>
  %u = tensor.cast %right : tensor<2x2xi32> to tensor<*xi32>
  %flat = func.call @flatten(%u) : (tensor<*xi32>) -> tensor<4xi32>
  %d = tensor.cast %flat : tensor<4xi32> to tensor<?xi32>
  func.call @show(%d) : (tensor<?xi32>) -> ()
  return
}

// EXPECT: 2 3 5 6
