// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// shape-mismatch: copies rank 1 with 4-byte elements to rank 2 with 4-byte elements
module {
  func.func private @flatten(%arg0: tensor<*xi32>) -> tensor<4xi32> {
    %cst = arith.constant dense<4> : tensor<1xindex>
    %reshape = tensor.reshape %arg0(%cst) : (tensor<*xi32>, tensor<1xindex>) -> tensor<4xi32>
    %0 = bufferization.materialize_in_destination %reshape in %reshape : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    return %0 : tensor<4xi32>
  }
  func.func @main() {
    %cst = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
    %extracted_slice = tensor.extract_slice %cst[0, 1] [2, 2] [1, 1] : tensor<2x3xi32> to tensor<2x2xi32>
    %cast = tensor.cast %extracted_slice : tensor<2x2xi32> to tensor<*xi32>
    %0 = call @flatten(%cast) : (tensor<*xi32>) -> tensor<4xi32>
    return
  }
}
