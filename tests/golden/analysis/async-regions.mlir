// RUN: --allow-unregistered-dialect --one-shot-bufferize="bufferize-function-boundaries allow-unknown-ops" --canonicalize
// REFERENCE: valid
// A buffer that an asynchronous or unknown region uses is not overwritten until the region has completed.
!t = tensor<4xf32>
func.func @write_before_await_copies(%t: !t, %x: f32, %i: index) -> !t {
  %token = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    %v = tensor.extract %t[%i] : !t
    vector.print %v : f32
    "async.yield"() : () -> ()
  }) : () -> !async.token
  %u = tensor.insert %x into %t[%i] : !t
  "async.await"(%token) : (!async.token) -> ()
  return %u : !t
}
func.func @write_after_await_is_in_place(%t: !t, %x: f32, %i: index) -> !t {
  %token = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    %v = tensor.extract %t[%i] : !t
    vector.print %v : f32
    "async.yield"() : () -> ()
  }) : () -> !async.token
  "async.await"(%token) : (!async.token) -> ()
  %u = tensor.insert %x into %t[%i] : !t
  return %u : !t
}
func.func private @start_reader(%t: !t, %i: index) {
  "test.spawn"() ({
    %v = tensor.extract %t[%i] : !t
    "test.yield"(%v) : (f32) -> ()
  }) : () -> ()
  return
}
func.func @write_after_callee_copies(%t: !t, %x: f32, %i: index) -> !t {
  call @start_reader(%t, %i) : (!t, index) -> ()
  %u = tensor.insert %x into %t[%i] : !t
  return %u : !t
}
func.func @write_after_loop_copies(%t: !t, %x: f32, %i: index, %n: index) -> !t {
  %r = scf.for %k = %i to %n step %i iter_args(%carried = %t) -> !t {
    func.call @start_reader(%carried, %k) : (!t, index) -> ()
    scf.yield %carried : !t
  }
  %u = tensor.insert %x into %r[%i] : !t
  return %u : !t
}
func.func @write_under_captured_memref_copies(%x: f32, %i: index) -> !t {
  %t = tensor.splat %x : !t
  %m = bufferization.to_buffer %t read_only : !t to memref<4xf32>
  "test.spawn"() ({
    %v = memref.load %m[%i] : memref<4xf32>
    "test.yield"(%v) : (f32) -> ()
  }) : () -> ()
  %u = tensor.insert %x into %t[%i] : !t
  return %u : !t
}
