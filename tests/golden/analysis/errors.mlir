// RUN: --split-input-file --one-shot-bufferize=bufferize-function-boundaries
func.func @destination_is_still_read(%source: tensor<4xf32>, %t: tensor<4xf32>, %i: index) -> (tensor<4xf32>, f32) {
  %r = bufferization.materialize_in_destination %source in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %r, %old : tensor<4xf32>, f32
}

// -----

func.func @destination_is_constant(%source: tensor<4xf32>) -> tensor<4xf32> {
  %t = arith.constant dense<0.0> : tensor<4xf32>
  %r = bufferization.materialize_in_destination %source in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @loop_yields_new_buffer(%t: tensor<4xf32>, %x: f32, %n: index) -> tensor<4xf32> {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> tensor<4xf32> {
    %new = tensor.splat %x : tensor<4xf32>
    scf.yield %new : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}
