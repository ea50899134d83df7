// The tensor destination is read afterwards. With copy-before-write it gets a new buffer.
// PASSES: "--one-shot-bufferize=bufferize-function-boundaries copy-before-write" --buffer-deallocation-pipeline
// EXPECT: 5
// EXPECT: 1
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k5 = arith.constant 5 : i32
  %k6 = arith.constant 6 : i32
  %old = tensor.from_elements %k1, %k2 : tensor<2xi32>
  %new = tensor.from_elements %k5, %k6 : tensor<2xi32>
  %r = bufferization.materialize_in_destination %new in %old : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %v = tensor.extract %r[%c0] : tensor<2xi32>
  %w = tensor.extract %old[%c0] : tensor<2xi32>
  vector.print %v : i32
  vector.print %w : i32
  return
}

