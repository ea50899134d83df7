// RUN: --mlir-print-op-generic
// REFERENCE: same
"builtin.module"() ({
  "gpu.module"() <{sym_name = "kernels"}> ({
    "gpu.func"() <{function_type = (memref<?xf32>) -> ()}> ({
    ^bb0(%arg17: memref<?xf32>):
      "gpu.return"() : () -> ()
    }) {gpu.kernel, sym_name = "k", workgroup_attributions = 0 : i64} : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (memref<?xf32>, index, f32, i32) -> (), sym_name = "f"}> ({
  ^bb0(%arg0: memref<?xf32>, %arg1: index, %arg2: f32, %arg3: i32):
    %0 = "memref.cast"(%arg0) : (memref<?xf32>) -> memref<*xf32>
    "gpu.host_register"(%0) : (memref<*xf32>) -> ()
    %1 = "gpu.wait"() : () -> !gpu.async.token
    %2:2 = "gpu.alloc"(%1, %arg1) <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (!gpu.async.token, index) -> (memref<?xf32>, !gpu.async.token)
    %3 = "gpu.alloc"() <{hostShared, operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<4xf32>
    "gpu.memset"(%3, %arg2) : (memref<4xf32>, f32) -> ()
    %4 = "gpu.memcpy"(%1, %2#1, %2#0, %arg0) : (!gpu.async.token, !gpu.async.token, memref<?xf32>, memref<?xf32>) -> !gpu.async.token
    %5 = "gpu.launch_func"(%4, %arg1, %arg1, %arg1, %arg1, %arg1, %arg1, %arg3, %2#0) <{kernel = @kernels::@k, operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 1, 0>}> : (!gpu.async.token, index, index, index, index, index, index, i32, memref<?xf32>) -> !gpu.async.token
    "gpu.wait"(%5) : (!gpu.async.token) -> ()
    "gpu.launch"(%arg1, %arg1, %arg1, %arg1, %arg1, %arg1) <{module = @kernels, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
    ^bb0(%arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index, %arg12: index, %arg13: index, %arg14: index, %arg15: index, %arg16: memref<4xf32, 3>):
      "memref.store"(%arg2, %2#0, %arg7) : (f32, memref<?xf32>, index) -> ()
      "gpu.barrier"() : () -> ()
      "gpu.terminator"() : () -> ()
    }) {workgroup_attributions = 1 : i64} : (index, index, index, index, index, index) -> ()
    "gpu.dealloc"(%2#0) : (memref<?xf32>) -> ()
    "gpu.dealloc"(%3) : (memref<4xf32>) -> ()
    "gpu.host_unregister"(%0) : (memref<*xf32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) {gpu.container_module} : () -> ()

