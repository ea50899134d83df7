// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same

func.func @undefined() {
  %0 = ub.poison : tensor<2xf32>
  %1 = ub.poison <#ub.poison> : i32
  ub.unreachable
}
