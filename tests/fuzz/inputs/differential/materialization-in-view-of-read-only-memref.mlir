// PIPELINE: bufd-default
// different-output: prints 8, as value #2, but the source program prints 94,
module {
  func.func @main() {
    %c8_i8 = arith.constant 8 : i8
    %c3 = arith.constant 3 : index
    %cst = arith.constant dense<[[37, 38, 34, 35], [47, 73, 78, 24], [37, 13, 17, 75], [12, 52, 38, 94]]> : tensor<4x4xi8>
    %alloc = memref.alloc() : memref<4x4xi8>
    linalg.fill ins(%c8_i8 : i8) outs(%alloc : memref<4x4xi8>)
    %0 = bufferization.to_tensor %alloc restrict : memref<4x4xi8> to tensor<4x4xi8>
    %collapsed = tensor.collapse_shape %0 [[0, 1]] : tensor<4x4xi8> into tensor<16xi8>
    %expanded = tensor.expand_shape %collapsed [[0, 1]] output_shape [4, 4] : tensor<16xi8> into tensor<4x4xi8>
    %1 = bufferization.materialize_in_destination %cst in %expanded : (tensor<4x4xi8>, tensor<4x4xi8>) -> tensor<4x4xi8>
    %2 = vector.transfer_read %alloc[%c3, %c3], %c8_i8 : memref<4x4xi8>, vector<4x4xi8>
    vector.print %2 : vector<4x4xi8>
    return
  }
}
