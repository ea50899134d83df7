// PIPELINE: canonicalize,one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},buffer-deallocation-pipeline
// race: reads element 0 of an allocation, which a concurrent iteration or task writes
module {
  func.func @main() {
    %cst = arith.constant 0.000000e+00 : f32
    %c3 = arith.constant 3 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = math.absi %c3 : index
    %generated = tensor.generate %0 {
    ^bb0(%arg0: index, %arg1: index):
      tensor.yield %cst : f32
    } : tensor<1x?xf32>
    %dim = tensor.dim %generated, %c1 : tensor<1x?xf32>
    %1 = scf.forall (%arg0, %arg1) in (1, 2) shared_outs(%arg2 = %generated) -> (tensor<1x?xf32>) {
      %3 = scf.for %arg3 = %c0 to %c3 step %c1 iter_args(%arg4 = %arg2) -> (tensor<1x?xf32>) {
        %extracted_slice = tensor.extract_slice %arg4[%arg0, 0] [1, %dim] [1, 1] : tensor<1x?xf32> to tensor<1x?xf32>
        scf.yield %extracted_slice : tensor<1x?xf32>
      }
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %3 into %arg2[%arg0, 0] [1, %dim] [1, 1] : tensor<1x?xf32> into tensor<1x?xf32>
      }
    }
    %2 = vector.transfer_read %1[%c0, %c0], %cst : tensor<1x?xf32>, vector<1x4xf32>
    vector.print %2 : vector<1x4xf32>
    return
  }
}
