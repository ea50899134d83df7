// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},ownership-based-buffer-deallocation
// different-output: prints 1 as value #1, but the source program prints 0
module {
  func.func @shift_in_tensor(%arg0: memref<4x2xi32>) {
    %c2 = arith.constant 2 : index
    %0 = bufferization.to_tensor %arg0 restrict writable : memref<4x2xi32> to tensor<4x2xi32>
    %extracted_slice = tensor.extract_slice %0[0, 0] [3, 1] [1, 1] : tensor<4x2xi32> to tensor<3xi32>
    %extracted_slice_0 = tensor.extract_slice %0[1, 0] [3, 1] [1, 1] : tensor<4x2xi32> to tensor<3xi32>
    %1 = bufferization.materialize_in_destination %extracted_slice in %extracted_slice_0 : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
    %extracted_slice_1 = tensor.extract_slice %0[1, 0] [3, 1] [1, 1] : tensor<4x2xi32> to tensor<3xi32>
    %extracted = tensor.extract %extracted_slice_1[%c2] : tensor<3xi32>
    return
  }
  func.func @print_and_reset(%arg0: memref<4x2xi32>) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %token = async.execute {
      scf.for %arg1 = %c0 to %c4 step %c1 {
        %0 = memref.load %arg0[%arg1, %c0] : memref<4x2xi32>
        vector.print %0 : i32
      }
      async.yield
    }
    return
  }
  memref.global "private" @data : memref<4x2xi32> = dense<[[0, 9], [1, 9], [2, 9], [3, 9]]>
  func.func @main() {
    %0 = memref.get_global @data : memref<4x2xi32>
    call @shift_in_tensor(%0) : (memref<4x2xi32>) -> ()
    call @print_and_reset(%0) : (memref<4x2xi32>) -> ()
    return
  }
}
