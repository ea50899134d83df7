// Each buffer is freed after the op that awaits its task. A device buffer is returned as it is.
// RUN: --buffer-deallocation-pipeline
// REFERENCE: valid
"builtin.module"() ({
  "func.func"() <{function_type = () -> memref<4xi32>, sym_name = "upload"}> ({
    %10 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
    %11 = "gpu.wait"() : () -> !gpu.async.token
    %12:2 = "gpu.alloc"(%11) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (!gpu.async.token) -> (memref<4xi32>, !gpu.async.token)
    %13 = "gpu.memcpy"(%12#1, %12#0, %10) : (!gpu.async.token, memref<4xi32>, memref<4xi32>) -> !gpu.async.token
    "gpu.wait"(%13) : (!gpu.async.token) -> ()
    "func.return"(%12#0) : (memref<4xi32>) -> ()
  }) : () -> ()
  "func.func"() <{function_type = (index) -> (), sym_name = "upload_in_loop"}> ({
  ^bb0(%arg2: index):
    %2 = "arith.constant"() <{value = 0 : index}> : () -> index
    %3 = "arith.constant"() <{value = 1 : index}> : () -> index
    %4 = "func.call"() <{callee = @upload}> : () -> memref<4xi32>
    %5 = "gpu.wait"() : () -> !gpu.async.token
    %6 = "scf.for"(%2, %arg2, %3, %5) ({
    ^bb0(%arg3: index, %arg4: !gpu.async.token):
      %8 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
      %9 = "gpu.memcpy"(%arg4, %4, %8) : (!gpu.async.token, memref<4xi32>, memref<4xi32>) -> !gpu.async.token
      "scf.yield"(%9) : (!gpu.async.token) -> ()
    }) : (index, index, index, !gpu.async.token) -> !gpu.async.token
    %7 = "gpu.dealloc"(%6, %4) : (!gpu.async.token, memref<4xi32>) -> !gpu.async.token
    "gpu.wait"(%7) : (!gpu.async.token) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = (!shape.witness, memref<4xi32>) -> (), sym_name = "assume"}> ({
  ^bb0(%arg0: !shape.witness, %arg1: memref<4xi32>):
    %0 = "shape.assuming"(%arg0) ({
      %1 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
      "shape.assuming_yield"(%1) : (memref<4xi32>) -> ()
    }) : (!shape.witness) -> memref<4xi32>
    "memref.copy"(%0, %arg1) : (memref<4xi32>, memref<4xi32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()

