// PIPELINE: bufd-default
// race: reads element 0 of an allocation, which a concurrent iteration or task writes
module {
  func.func @entry(%arg0: tensor<4xi32>) {
    %c6_i32 = arith.constant 6 : i32
    %c0 = arith.constant 0 : index
    %0 = scf.forall (%arg1) in (2) shared_outs(%arg2 = %arg0) -> (tensor<4xi32>) {
      %inserted = tensor.insert %c6_i32 into %arg2[%c0] : tensor<4xi32>
      %1 = tensor.empty() : tensor<1xi32>
      %2 = linalg.fill ins(%c6_i32 : i32) outs(%1 : tensor<1xi32>) -> tensor<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %2 into %arg2[%arg1] [1] [1] : tensor<1xi32> into tensor<4xi32>
      }
    }
    return
  }
}
