// The copy is awaited on one path only, so no free is safe.
// RUN: --buffer-deallocation-pipeline
"builtin.module"() ({
  "func.func"() <{function_type = (i1, memref<4xi32>) -> (), sym_name = "upload"}> ({
  ^bb0(%arg0: i1, %arg1: memref<4xi32>):
    %0 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
    %1 = "gpu.wait"() : () -> !gpu.async.token
    %2 = "gpu.memcpy"(%1, %arg1, %0) : (!gpu.async.token, memref<4xi32>, memref<4xi32>) -> !gpu.async.token
    "scf.if"(%arg0) ({
      "gpu.wait"(%2) : (!gpu.async.token) -> ()
      "scf.yield"() : () -> ()
    }, {
    }) : (i1) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()

