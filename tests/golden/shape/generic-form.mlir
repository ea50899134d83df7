// RUN: --mlir-print-op-generic
// REFERENCE: same
"builtin.module"() ({
  "func.func"() <{function_type = (i1, tensor<4xf32>) -> tensor<4xf32>, sym_name = "f"}> ({
  ^bb0(%arg0: i1, %arg1: tensor<4xf32>):
    %0 = "shape.cstr_require"(%arg0) <{msg = "message"}> : (i1) -> !shape.witness
    %1 = "shape.assuming"(%0) ({
      "shape.assuming_yield"(%arg1) : (tensor<4xf32>) -> ()
    }) : (!shape.witness) -> tensor<4xf32>
    "func.return"(%1) : (tensor<4xf32>) -> ()
  }) : () -> ()
}) : () -> ()

