// PIPELINE: bufd-default
// rejected-after-optimization: 'bufferization.materialize_in_destination' op operand #1 must be written in place, but cannot be: bufferization.materialize_in_destination would overwrite %0 while tensor.extract_slice still needs %0
module {
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c1_i32 = arith.constant 1 : i32
    %cst = arith.constant dense<[[84, 44], [88, 70]]> : tensor<2x2xi32>
    %0 = bufferization.alloc_tensor() copy(%cst) : tensor<2x2xi32>
    %extracted_slice = tensor.extract_slice %0[0, 1] [2, 1] [1, 1] : tensor<2x2xi32> to tensor<2x1xi32>
    %1 = bufferization.materialize_in_destination %cst in %0 : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
    %2 = tensor.empty() : tensor<4x4xi32>
    %3 = linalg.fill ins(%c1_i32 : i32) outs(%2 : tensor<4x4xi32>) -> tensor<4x4xi32>
    %4 = vector.transfer_read %extracted_slice[%c1, %c1], %c1_i32 : tensor<2x1xi32>, vector<2x1xi32>
    return
  }
}
