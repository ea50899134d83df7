// PIPELINE: bufd-default{}
// race: writes element 0 of an allocation, which a concurrent iteration or task writes
module {
  func.func @main() {
    %c28_i32 = arith.constant 28 : i32
    %0 = tensor.empty() : tensor<3x2xi32>
    %1 = linalg.fill ins(%c28_i32 : i32) outs(%0 : tensor<3x2xi32>) -> tensor<3x2xi32>
    %2 = bufferization.alloc_tensor() {memory_space = 1 : i64} : tensor<2xi32>
    %3 = linalg.fill ins(%c28_i32 : i32) outs(%2 : tensor<2xi32>) -> tensor<2xi32>
    %4 = scf.forall (%arg0) in (2) shared_outs(%arg1 = %1) -> (tensor<3x2xi32>) {
      %5 = linalg.fill ins(%c28_i32 : i32) outs(%3 : tensor<2xi32>) -> tensor<2xi32>
      scf.forall.in_parallel {
      }
    }
    return
  }
}
