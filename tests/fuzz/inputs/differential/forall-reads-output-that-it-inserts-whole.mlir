// PIPELINE: canonicalize,one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// race: reads element 0 of an allocation, which a concurrent iteration or task writes
module {
  func.func @main() {
    %c1_i32 = arith.constant 1 : i32
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<[28, 1]> : tensor<2xi32>
    %generated = tensor.generate  {
    ^bb0(%arg0: index):
      tensor.yield %c1_i32 : i32
    } : tensor<1xi32>
    %0 = scf.forall (%arg0, %arg1) in (1, 2) shared_outs(%arg2 = %generated) -> (tensor<1xi32>) {
      %2 = vector.transfer_read %arg2[%c0], %c1_i32 : tensor<1xi32>, vector<1xi32>
      vector.print %2 : vector<1xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %generated into %arg2[%arg0] [1] [1] : tensor<1xi32> into tensor<1xi32>
      }
    }
    %inserted_slice = tensor.insert_slice %0 into %cst[1] [1] [1] : tensor<1xi32> into tensor<2xi32>
    %1 = vector.transfer_read %inserted_slice[%c0], %c1_i32 : tensor<2xi32>, vector<2xi32>
    vector.print %1 : vector<2xi32>
    return
  }
}
