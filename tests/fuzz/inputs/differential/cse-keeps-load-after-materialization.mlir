// PIPELINE: cse,one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// different-output: prints 3 as value #0, but the source program prints 54
module {
  memref.global "private" @data : memref<4x4xi32> = dense<3>
  func.func @main() {
    %c54_i32 = arith.constant 54 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = memref.get_global @data : memref<4x4xi32>
    %subview = memref.subview %0[1, 0] [1, 4] [1, 1] : memref<4x4xi32> to memref<4xi32, strided<[1], offset: 4>>
    %1 = bufferization.to_tensor %subview restrict writable : memref<4xi32, strided<[1], offset: 4>> to tensor<4xi32>
    %2 = memref.load %0[%c1, %c0] : memref<4x4xi32>
    %splat = tensor.splat %c54_i32 : tensor<4xi32>
    %3 = bufferization.materialize_in_destination %splat in %1 : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
    %4 = memref.load %0[%c1, %c0] : memref<4x4xi32>
    vector.print %4 : i32
    vector.print %2 : i32
    return
  }
}
