// RUN: --mlir-print-op-generic
// REFERENCE: same
"builtin.module"() ({
  "async.func"() <{arg_attrs = [{demo.a}], function_type = (memref<4xf32>) -> (!async.token, !async.value<memref<4xf32>>), sym_name = "produce", sym_visibility = "private"}> ({
  ^bb0(%arg3: memref<4xf32>):
    "async.return"(%arg3) : (memref<4xf32>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<4xf32>, index) -> f32, sym_name = "f"}> ({
  ^bb0(%arg0: memref<4xf32>, %arg1: index):
    %0:2 = "async.call"(%arg0) <{callee = @produce}> : (memref<4xf32>) -> (!async.token, !async.value<memref<4xf32>>)
    %1:2 = "async.execute"(%0#0, %0#1) <{operandSegmentSizes = array<i32: 1, 1>}> ({
    ^bb0(%arg2: memref<4xf32>):
      %5 = "memref.load"(%arg2, %arg1) : (memref<4xf32>, index) -> f32
      "async.yield"(%5) : (f32) -> ()
    }) : (!async.token, !async.value<memref<4xf32>>) -> (!async.token, !async.value<f32>)
    %2 = "async.create_group"(%arg1) : (index) -> !async.group
    %3 = "async.add_to_group"(%1#0, %2) : (!async.token, !async.group) -> index
    "async.await_all"(%2) : (!async.group) -> ()
    "async.await"(%1#0) : (!async.token) -> ()
    %4 = "async.await"(%1#1) : (!async.value<f32>) -> f32
    "async.runtime.drop_ref"(%1#0) <{count = 1 : i64}> : (!async.token) -> ()
    "func.return"(%4) : (f32) -> ()
  }) : () -> ()
}) : () -> ()

