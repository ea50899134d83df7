// RUN: --op-models=unknown-effects.json --one-shot-bufferize=bufferize-function-boundaries
// An op with unknown effects may change a global, so a loaded value is copied. An observable op may not.
ml_program.global private mutable @state(dense<1> : tensor<4xi32>) : tensor<4xi32>
func.func @unknown_copies(%t: tensor<4xi32>, %i: index) -> i32 {
  %old = ml_program.global_load @state : tensor<4xi32>
  "test.publish"(%t) : (tensor<4xi32>) -> ()
  %v = tensor.extract %old[%i] : tensor<4xi32>
  return %v : i32
}
func.func @observable_does_not_copy(%t: tensor<4xi32>, %i: index) -> i32 {
  %old = ml_program.global_load @state : tensor<4xi32>
  "test.log"(%t) : (tensor<4xi32>) -> ()
  %v = tensor.extract %old[%i] : tensor<4xi32>
  return %v : i32
}
