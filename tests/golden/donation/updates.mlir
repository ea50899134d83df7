// RUN: --split-input-file --bufd-default="donate-arguments function-boundary-type-conversion=identity-layout-map"
// REFERENCE: valid

// An update through a loop, a branch and a call.
func.func private @set(%t: tensor<?xf32>, %x: f32, %i: index) -> tensor<?xf32> attributes {no_inline} {
  %r = tensor.insert %x into %t[%i] : tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @append(%cache: tensor<?xf32>, %x: f32, %n: index, %c: i1) -> (f32, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %cache) -> tensor<?xf32> {
    %u = scf.if %c -> tensor<?xf32> {
      %s = func.call @set(%t, %x, %i) : (tensor<?xf32>, f32, index) -> tensor<?xf32>
      scf.yield %s : tensor<?xf32>
    } else {
      scf.yield %t : tensor<?xf32>
    }
    scf.yield %u : tensor<?xf32>
  }
  return %x, %r : f32, tensor<?xf32>
}

// -----

// An update through the tensor's memref.
func.func @store(%cache: tensor<8xf32>, %x: f32, %i: index) -> tensor<8xf32> {
  %m = bufferization.to_buffer %cache : tensor<8xf32> to memref<8xf32>
  memref.store %x, %m[%i] : memref<8xf32>
  %r = bufferization.to_tensor %m restrict : memref<8xf32> to tensor<8xf32>
  return %r : tensor<8xf32>
}

// -----

// A result that an argument names is computed in that argument.
func.func @step(%weights: tensor<8xf32> {tf.aliasing_output = 0 : i32}, %gradient: tensor<8xf32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %r = linalg.sub ins(%weights, %gradient : tensor<8xf32>, tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// -----

// Neither a read-only argument nor one of two possible arguments is donated.
func.func @kept(%a: tensor<8xf32> {bufferization.writable = false}, %b: tensor<8xf32>, %c: tensor<8xf32>,
                %x: f32, %i: index, %condition: i1) -> (tensor<8xf32>, tensor<8xf32>) {
  %r = tensor.insert %x into %a[%i] : tensor<8xf32>
  %s = arith.select %condition, %b, %c : tensor<8xf32>
  return %r, %s : tensor<8xf32>, tensor<8xf32>
}
