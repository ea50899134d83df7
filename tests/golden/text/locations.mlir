// RUN: --allow-unregistered-dialect --mlir-print-debuginfo
// RUN: --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope
// REFERENCE: same
#early = loc("model.py":1:2)
module {
  func.func @f(%x: i32 loc("x"(#early))) {
    "my.a"() {where = loc("attribute")} : () -> () loc(callsite(#early at "caller"("model.py":3:4 to 5:6)))
    "my.b"() ({
    ^bb0(%y: i1 loc(#late)):
      "my.c"() : () -> () loc(fused[#early, unknown, fused[#early, "other"]])
    }) : () -> () loc(fused<"why">["model.py":7:1 to :9])
    return loc(unknown)
  } loc(#late)
} loc("module")
#late = loc("model.py":9)
