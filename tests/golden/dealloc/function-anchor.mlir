// RUN: --pass-pipeline='builtin.module(func.func(ownership-based-buffer-deallocation))'
// Under a function anchor, the pass neither clones @consume nor inlines and erases @make_cell.
// REFERENCE: valid
!m = memref<4xf32>
func.func @consume(%buffer: !m) {
  memref.dealloc %buffer : !m
  return
}

func.func private @make_cell() -> memref<!m> {
  %cell = memref.alloc() : memref<!m>
  %element = memref.alloc() : !m
  memref.store %element, %cell[] : memref<!m>
  return %cell : memref<!m>
}

func.func @caller() {
  %buffer = memref.alloc() : !m
  call @consume(%buffer) : (!m) -> ()
  %cell = call @make_cell() : () -> memref<!m>
  return
}
