// RUN: --buffer-deallocation-pipeline
// REFERENCE: valid
// Nothing here needs a flag or a comparison.
!m = memref<4xf32>
func.func private @use(%m: !m) { return }
func.func private @make() -> !m

func.func @view_is_returned() -> memref<2xf32, strided<[1], offset: 2>> {
  %kept = memref.alloc() : !m
  %temporary = call @make() : () -> !m
  memref.copy %temporary, %kept : !m to !m
  %half = memref.subview %kept[2] [2] [1] : !m to memref<2xf32, strided<[1], offset: 2>>
  return %half : memref<2xf32, strided<[1], offset: 2>>
}

func.func @choice_stays_inside(%c: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %s = arith.select %c, %a, %b : !m
  call @use(%s) : (!m) -> ()
  return
}

func.func @moves_into_branch(%c: i1) -> !m {
  %a = memref.alloc() : !m
  %r = scf.if %c -> !m {
    scf.yield %a : !m
  } else {
    %b = memref.alloc() : !m
    memref.copy %a, %b : !m to !m
    scf.yield %b : !m
  }
  return %r : !m
}

func.func @moves_into_loop(%n: index) -> !m {
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !m
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%x = %a) -> !m {
    %y = memref.alloc() : !m
    memref.copy %x, %y : !m to !m
    scf.yield %y : !m
  }
  return %r : !m
}

func.func @swaps(%n: index) {
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %r:2 = scf.for %i = %c1 to %n step %c1 iter_args(%x = %a, %y = %b) -> (!m, !m) {
    memref.copy %x, %y : !m to !m
    scf.yield %y, %x : !m, !m
  }
  call @use(%r#0) : (!m) -> ()
  return
}

func.func @block_loop(%c: i1) {
  %a = memref.alloc() : !m
  cf.br ^head(%a : !m)
^head(%x: !m):
  call @use(%x) : (!m) -> ()
  cf.cond_br %c, ^body, ^exit
^body:
  %y = memref.alloc() : !m
  memref.copy %x, %y : !m to !m
  cf.br ^head(%y : !m)
^exit:
  return
}

func.func private @twice() -> (!m, !m) {
  %a = memref.alloc() : !m
  return %a, %a : !m, !m
}

func.func @gets_one_buffer_twice() {
  %a, %b = call @twice() : () -> (!m, !m)
  call @use(%b) : (!m) -> ()
  return
}
