// RUN: --expand-realloc --convert-bufferization-to-memref
// REFERENCE: valid
!m = memref<?xf32>
func.func @dealloc(%a: !m, %b: !m, %kept: !m, %p: i1, %q: i1) -> i1 {
  %owned = bufferization.dealloc (%a, %b : !m, !m) if (%p, %q) retain (%kept : !m)
  return %owned : i1
}

!column = memref<4xf32, strided<[8], offset: 3>>
func.func @clones(%a: !m, %b: !column) -> (!m, !column) {
  %x = bufferization.clone %a : !m to !m
  %y = bufferization.clone %b : !column to !column
  return %x, %y : !m, !column
}

func.func @realloc(%a: !m, %n: index) -> !m {
  %r = memref.realloc %a(%n) {alignment = 16} : !m to !m
  return %r : !m
}
