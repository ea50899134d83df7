// PIPELINE: one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops},buffer-deallocation-pipeline
// different-output: prints 0 as value #3, but the source program prints 1
module {
  func.func @main() {
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %alloc = memref.alloc() : memref<2x2xi32>
    linalg.fill ins(%c1_i32 : i32) outs(%alloc : memref<2x2xi32>)
    %0 = bufferization.to_tensor %alloc restrict : memref<2x2xi32> to tensor<2x2xi32>
    %1 = scf.for %arg0 = %c0 to %c2 step %c1 iter_args(%arg1 = %0) -> (tensor<2x2xi32>) {
      %3 = bufferization.to_tensor %alloc restrict : memref<2x2xi32> to tensor<2x2xi32>
      scf.yield %3 : tensor<2x2xi32>
    }
    scf.forall (%arg0) in (%c2) {
      memref.store %c0_i32, %alloc[%c0, %c1] : memref<2x2xi32>
    }
    %2 = vector.transfer_read %1[%c0, %c0], %c0_i32 : tensor<2x2xi32>, vector<2x2xi32>
    vector.print %2 : vector<2x2xi32>
    return
  }
}
