// A callee overwrites an unranked tensor that its caller still reads.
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

func.func private @clear_first(%t: tensor<*xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %ranked = tensor.cast %t : tensor<*xi32> to tensor<?xi32>
  %r = tensor.insert %zero into %ranked[%c0] : tensor<?xi32>
  return %r : tensor<?xi32>
}

func.func @main() {
  %five = arith.constant 5 : i32
  %t = tensor.splat %five : tensor<2xi32>
  %u = tensor.cast %t : tensor<2xi32> to tensor<*xi32>
  %r = func.call @clear_first(%u) : (tensor<*xi32>) -> tensor<?xi32>
  func.call @show(%r) : (tensor<?xi32>) -> ()
  %old = tensor.cast %u : tensor<*xi32> to tensor<?xi32>
  func.call @show(%old) : (tensor<?xi32>) -> ()
  return
}

// EXPECT: 0 5 5 5
