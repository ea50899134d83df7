// A nested pass changes only the ops that its anchor selects.
// RUN: --pass-pipeline='builtin.module(func.func(cse))'
// RUN: --pass-pipeline='builtin.module(func.func(canonicalize))'
// RUN: --pass-pipeline='builtin.module(any(cse))'
// RUN: --pass-pipeline='builtin.module(any(func.func(cse)))'
// RUN: --pass-pipeline='builtin.module(builtin.module(func.func(cse)))'
// RUN: --pass-pipeline='builtin.module(func.func(func.func(cse)))'
// REFERENCE: same
%unused = arith.constant 1 : i32
memref.global "private" constant @table : memref<2xi32> = dense<7>
func.func private @direct(%x: i32) -> i32 {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  return %b : i32
}
%operand = arith.constant 2 : i32
%called = func.call @direct(%operand) : (i32) -> i32
module @inner {
  %unused_inner = arith.constant 3 : i32
  func.func @nested(%x: i32) -> i32 {
    %dead = arith.muli %x, %x : i32
    return %x : i32
  }
}
