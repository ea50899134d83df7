// RUN: --split-input-file
func.func @payload(%value: !async.value<f32>) {
  %token = "async.execute"(%value) <{operandSegmentSizes = array<i32: 0, 1>}> ({
  ^bb0(%payload: i32):
    "async.yield"() : () -> ()
  }) : (!async.value<f32>) -> !async.token
  return
}

// -----

func.func @await(%value: !async.value<f32>) {
  %0 = "async.await"(%value) : (!async.value<f32>) -> i32
  return
}

// -----

func.func @token() {
  %token = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    "async.yield"() : () -> ()
  }) : () -> !other.token
  return
}
