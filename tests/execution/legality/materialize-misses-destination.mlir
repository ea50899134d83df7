// The destination is a slice of %m, so the updates that lead to it must stay in %m.
// EXPECT: 99
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k42 : i32) outs(%m : memref<4xi32>)
  %out = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %cleared = linalg.fill ins(%k0 : i32) outs(%out : tensor<4xi32>) -> tensor<4xi32>
  %first = tensor.extract %cleared[%c0] : tensor<4xi32>
  %header = tensor.insert %first into %cleared[%c0] : tensor<4xi32>
  %payload = tensor.extract_slice %header[1] [3] [1] : tensor<4xi32> to tensor<3xi32>
  %values = tensor.splat %k99 : tensor<3xi32>
  %r = bufferization.materialize_in_destination %values in %payload : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %v = memref.load %m[%c1] : memref<4xi32>
  vector.print %v : i32
  return
}
