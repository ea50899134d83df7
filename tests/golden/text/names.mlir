// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same
module @outer attributes {my.flag} {
  func.func @scopes(%first: i1 {my.map = affine_map<(i) -> (i + 1)>}) -> (f32 {my.result}) {
    %x = arith.constant 1.0 : f32
    %pair:2, %third = "my.three"() : () -> (i1, i1, i1)
    scf.if %pair#1 {
      %y = arith.constant 2.0 : f32
      %callee = func.constant @blocks : (i1) -> ()
      func.call_indirect %callee(%third) : (i1) -> ()
    } else {
      %y = arith.constant 3.0 : f32
      %z = builtin.unrealized_conversion_cast %y : f32 to i32
    }
    %a_rather_long_name-1 = arith.constant 4.0 : f32
    %a_rather_long_name-2 = arith.addf %a_rather_long_name-1, %x fastmath<none> : f32
    return %a_rather_long_name-2 : f32
  }
  func.func nested @blocks(%c: i1) {
    cf.br ^define
  ^use(%v: i1):
    "my.use"(%later, %v) : (i32, i1) -> ()
    return
  ^define:
    %later = "my.make"() : () -> i32
    cf.cond_br %c, ^use(%c : i1), ^use(%c : i1)
  ^unreachable:
    call @blocks(%c) : (i1) -> ()
    cf.br ^define
  }
  module {}
}
