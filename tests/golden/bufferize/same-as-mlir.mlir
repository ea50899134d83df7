// Accesses, views, loops and branches come out exactly as from mlir-opt.
// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=fully-dynamic-layout-map"
// RUN: --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map buffer-alignment=16"
// REFERENCE: same
func.func @update_then_read_old(%t: tensor<?xf32>, %f: f32, %i: index) -> (tensor<?xf32>, f32) {
  %new = tensor.insert %f into %t[%i] : tensor<?xf32>
  %old = tensor.extract %t[%i] : tensor<?xf32>
  return %new, %old : tensor<?xf32>, f32
}

func.func @tiles(%t: tensor<8x8xf32>, %f: f32, %lower: index, %upper: index, %step: index) -> tensor<8x8xf32> {
  %r = scf.for %i = %lower to %upper step %step iter_args(%whole = %t) -> tensor<8x8xf32> {
    %row = tensor.extract_slice %whole[%i, 0] [1, 8] [1, 1] : tensor<8x8xf32> to tensor<8xf32>
    %filled = linalg.fill ins(%f : f32) outs(%row : tensor<8xf32>) -> tensor<8xf32>
    %next = tensor.insert_slice %filled into %whole[%i, 0] [1, 8] [1, 1] : tensor<8xf32> into tensor<8x8xf32>
    scf.yield %next : tensor<8x8xf32>
  }
  return %r : tensor<8x8xf32>
}

func.func @choice(%c: i1, %t: tensor<4xf32>, %f: f32, %i: index) -> f32 {
  %table = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %r = scf.if %c -> tensor<4xf32> {
    %splat = tensor.splat %f : tensor<4xf32>
    scf.yield %splat : tensor<4xf32>
  } else {
    scf.yield %table : tensor<4xf32>
  }
  %picked = arith.select %c, %r, %t : tensor<4xf32>
  %square = tensor.expand_shape %picked [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  %v = tensor.extract %square[%i, %i] : tensor<2x2xf32>
  return %v : f32
}

func.func @parallel(%t: tensor<8xf32>, %f: f32) -> tensor<8xf32> {
  %r = scf.forall (%i) in (8) shared_outs(%out = %t) -> tensor<8xf32> {
    %one = tensor.from_elements %f : tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}
