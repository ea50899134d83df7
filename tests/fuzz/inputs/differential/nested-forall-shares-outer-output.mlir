// PIPELINE: bufd-compact
// race: writes element 1 of an allocation, which a concurrent iteration or task reads
module {
  func.func private @s3(%arg0: tensor<1xf32>, %arg1: index, %arg2: index, %arg3: tensor<1xf32>, %arg4: index, %arg5: tensor<4xf32>) {
    return
  }
  func.func @s2(%arg0: tensor<f32>) {
    return
  }
  func.func @s1(%arg0: tensor<f32>) {
    return
  }
  func.func @main() {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant dense<9.800000e+01> : tensor<4xf32>
    %0 = scf.forall (%arg0) in (3) shared_outs(%arg1 = %cst_0) -> (tensor<4xf32>) {
      %extracted_slice = tensor.extract_slice %arg1[%arg0] [%arg0] [1] : tensor<4xf32> to tensor<?xf32>
      %1 = linalg.fill ins(%cst : f32) outs(%extracted_slice : tensor<?xf32>) -> tensor<?xf32>
      %2 = scf.forall (%arg2) in (2) shared_outs(%arg3 = %arg1) -> (tensor<4xf32>) {
        scf.forall.in_parallel {
        }
      }
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %1 into %arg1[%arg0] [%arg0] [1] : tensor<?xf32> into tensor<4xf32>
      }
    }
    return
  }
}
