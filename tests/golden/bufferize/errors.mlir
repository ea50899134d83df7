// RUN: --split-input-file --allow-unregistered-dialect --one-shot-bufferize="bufferize-function-boundaries must-infer-memory-space"
func.func @elementwise(%t: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.addf %t, %t : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @unknown(%t: tensor<4xf32>) {
  "user.consume"(%t) : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @tensor_condition(%c: tensor<4xi1>, %t: tensor<4xf32>) -> tensor<4xf32> {
  %r = arith.select %c, %t, %t : tensor<4xi1>, tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @no_space() -> tensor<4xf32> {
  %r = tensor.empty() : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

ml_program.global private mutable @growing(dense<0> : tensor<1xi32>) : tensor<?xi32>

// -----

func.func private @wrong_rank(tensor<4xf32> {bufferization.buffer_layout = affine_map<(i, j) -> (i)>})

// -----

func.func private @wrapped(tensor<4xf32> {bufferization.buffer_layout = affine_map<(i)[n] -> (i mod n)>})

func.func @no_such_buffer(%t: tensor<4xf32>) {
  func.call @wrapped(%t) : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @parallel_write_through_unranked_reshape(%buffer: memref<*xi32>, %shape: tensor<1xindex>, %values: tensor<3xi32>) {
  %tensor = bufferization.to_tensor %buffer restrict writable : memref<*xi32> to tensor<*xi32>
  %flat = tensor.reshape %tensor(%shape) : (tensor<*xi32>, tensor<1xindex>) -> tensor<6xi32>
  %result = scf.forall (%i) in (2) shared_outs(%shared = %flat) -> tensor<6xi32> {
    %offset = affine.apply affine_map<(i) -> (i * 3)>(%i)
    %tile = tensor.extract_slice %shared[%offset] [3] [1] : tensor<6xi32> to tensor<3xi32>
    %written = bufferization.materialize_in_destination %values in %tile : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %written into %shared[%offset] [3] [1] : tensor<3xi32> into tensor<6xi32>
    }
  }
  return
}
