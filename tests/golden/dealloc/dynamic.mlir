// RUN: --ownership-based-buffer-deallocation
// RUN: --buffer-deallocation-pipeline=private-function-dynamic-ownership
// REFERENCE: valid
!m = memref<4xf32>
func.func private @use(!m)
func.func private @pair() -> (!m, !m)

func.func private @argument_or_new(%c: i1, %argument: !m) -> !m {
  %a = memref.alloc() : !m
  %s = arith.select %c, %argument, %a : !m
  return %s : !m
}

func.func @caller(%c: i1, %argument: !m) {
  %r = call @argument_or_new(%c, %argument) : (i1, !m) -> !m
  call @use(%r) : (!m) -> ()
  return
}

func.func @results_may_be_one() -> !m {
  %a, %b = call @pair() : () -> (!m, !m)
  return %b : !m
}
