// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// race: reads element 0 of an allocation, which a concurrent iteration or task writes
module {
  func.func @main() {
    %c81_i32 = arith.constant 81 : i32
    %splat = tensor.splat %c81_i32 : tensor<2xi32>
    %0 = scf.forall (%arg0, %arg1) in (2, 2) shared_outs(%arg2 = %splat) -> (tensor<2xi32>) {
      %extracted_slice = tensor.extract_slice %arg2[%arg0] [1] [1] : tensor<2xi32> to tensor<1xi32>
      %1 = linalg.add ins(%extracted_slice, %extracted_slice : tensor<1xi32>, tensor<1xi32>) outs(%extracted_slice : tensor<1xi32>) -> tensor<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %1 into %arg2[%arg0] [1] [1] : tensor<1xi32> into tensor<2xi32>
      }
    }
    return
  }
}
