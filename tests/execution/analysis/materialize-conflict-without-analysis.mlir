// The old contents are read afterwards, so the materialization cannot write the memref. It must not write a copy.
// PASSES: "--one-shot-bufferize=bufferize-function-boundaries copy-before-write"
// MUST-REJECT
func.func @overwrite(%memory: memref<4xi32>, %values: tensor<4xi32>, %index: index) -> i32 {
  %old = bufferization.to_tensor %memory restrict writable : memref<4xi32> to tensor<4xi32>
  %new = bufferization.materialize_in_destination %values in %old : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %element = tensor.extract %old[%index] : tensor<4xi32>
  return %element : i32
}
