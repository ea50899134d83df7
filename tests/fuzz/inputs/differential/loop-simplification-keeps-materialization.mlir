// PIPELINE: canonicalize,one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// different-output: prints 0, as value #4, but the source program prints 65,
module {
  func.func @f2(%arg0: index, %arg1: tensor<2xi32>, %arg2: tensor<2xi32>) {
    return
  }
  func.func @main() {
    %c65_i32 = arith.constant 65 : i32
    %c3 = arith.constant 3 : index
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = scf.for %arg0 = %c0 to %c3 step %c1 iter_args(%arg1 = %c0_i32) -> (i32) {
      %alloc = memref.alloc() : memref<6xi32>
      linalg.fill ins(%arg1 : i32) outs(%alloc : memref<6xi32>)
      %1 = bufferization.to_tensor %alloc restrict writable : memref<6xi32> to tensor<6xi32>
      %inserted = tensor.insert %c65_i32 into %1[%c3] : tensor<6xi32>
      %2 = bufferization.materialize_in_destination %inserted in %1 : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
      %3 = vector.transfer_read %alloc[%c0], %c0_i32 : memref<6xi32>, vector<6xi32>
      vector.print %3 : vector<6xi32>
      scf.yield %c0_i32 : i32
    }
    return
  }
}
