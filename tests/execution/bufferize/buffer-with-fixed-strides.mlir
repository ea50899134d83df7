// to_buffer asks for an offset and a stride that no allocation has.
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

func.func private @spread(%t: tensor<?xi32>) -> tensor<?xi32> {
  %m = bufferization.to_buffer %t read_only : tensor<?xi32> to memref<?xi32, strided<[3], offset: 5>>
  %back = bufferization.to_tensor %m restrict : memref<?xi32, strided<[3], offset: 5>> to tensor<?xi32>
  %r = tensor.concat dim(0) %back, %t : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

func.func @main() {
  %t = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %d = tensor.cast %t : tensor<3xi32> to tensor<?xi32>
  %r = func.call @spread(%d) : (tensor<?xi32>) -> tensor<?xi32>
  func.call @show(%r) : (tensor<?xi32>) -> ()
  return
}

// EXPECT: 1 2 3 1 2 3
