// PIPELINE: canonicalize,one-shot-bufferize{bufferize-function-boundaries},ownership-based-buffer-deallocation
// race: reads element 0 of an allocation, which a concurrent iteration or task writes
module {
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c87_i32 = arith.constant 87 : i32
    %cst = arith.constant dense<[28, 1]> : tensor<2xi32>
    %generated = tensor.generate  {
    ^bb0(%arg0: index):
      tensor.yield %c87_i32 : i32
    } : tensor<1xi32>
    %0 = scf.forall (%arg0, %arg1) in (1, 2) shared_outs(%arg2 = %generated) -> (tensor<1xi32>) {
      %concat = tensor.concat dim(0) %arg2, %cst : (tensor<1xi32>, tensor<2xi32>) -> tensor<3xi32>
      %2 = vector.transfer_read %concat[%c1], %c87_i32 : tensor<3xi32>, vector<3xi32>
      vector.print %2 : vector<3xi32>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %generated into %arg2[%arg0] [1] [1] : tensor<1xi32> into tensor<1xi32>
      }
    }
    %inserted_slice = tensor.insert_slice %0 into %cst[1] [1] [1] : tensor<1xi32> into tensor<2xi32>
    %1 = vector.transfer_read %inserted_slice[%c1], %c87_i32 : tensor<2xi32>, vector<2xi32>
    vector.print %1 : vector<2xi32>
    return
  }
}
