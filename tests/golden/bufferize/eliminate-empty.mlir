// RUN: --eliminate-empty-tensors
// REFERENCE: same
func.func @through_cast(%t: tensor<?xf32>, %f: f32, %at: index, %n: index) -> tensor<?xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %filled = linalg.fill ins(%f : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %cast = tensor.cast %filled : tensor<4xf32> to tensor<?xf32>
  %r = tensor.insert_slice %cast into %t[%at] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %r : tensor<?xf32>
}

func.func @through_loop(%t: tensor<4xf32>, %f: f32, %lower: index, %upper: index, %step: index) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %filled = scf.for %i = %lower to %upper step %step iter_args(%part = %empty) -> tensor<4xf32> {
    %next = tensor.insert %f into %part[%i] : tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  %r = bufferization.materialize_in_destination %filled in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @parallel(%t: tensor<8xf32>, %f: f32) -> tensor<8xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<8xf32> {
    %empty = tensor.empty() : tensor<2xf32>
    %at = arith.addi %i, %i : index
    %filled = linalg.fill ins(%f : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %filled into %out[%at] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}

func.func @into_memref(%m: memref<4xf32>, %f: f32) {
  %empty = tensor.empty() : tensor<4xf32>
  %filled = linalg.fill ins(%f : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  bufferization.materialize_in_destination %filled in restrict writable %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

func.func @offset_comes_late(%t: tensor<8xf32>, %f: f32, %i: index) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<2xf32>
  %filled = linalg.fill ins(%f : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %at = arith.addi %i, %i : index
  %r = tensor.insert_slice %filled into %t[%at] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %r : tensor<8xf32>
}
