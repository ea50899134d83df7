// RUN: --one-shot-bufferize=bufferize-function-boundaries
// REFERENCE: valid
ml_program.global private mutable @state(dense<0> : tensor<4xi32>) : tensor<4xi32>
ml_program.global private @weights(dense<1> : tensor<4xi32>) : tensor<4xi32>
ml_program.global public mutable @unset : tensor<4xi32>
ml_program.global public @elsewhere(#ml_program.extern<tensor<4xi32>>) : tensor<4xi32>
ml_program.global private mutable @scalar(0 : i32) : i32

func.func @reset() {
  %w = ml_program.global_load_const @weights : tensor<4xi32>
  ml_program.global_store @state = %w : tensor<4xi32>
  return
}
