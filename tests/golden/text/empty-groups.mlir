// RUN: --op-models=empty-groups.json --split-input-file
// An op that declares no operands or results accepts none through `operands` and `results`.
demo.barrier() : () -> ()
// -----
%zero = arith.constant 0 : i32
demo.barrier(%zero) : () -> ()
// -----
demo.barrier() : (i32) -> ()
// -----
demo.barrier() : () -> i32
