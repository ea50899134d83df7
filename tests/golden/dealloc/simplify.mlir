// RUN: --buffer-deallocation-simplification
// REFERENCE: valid
!m = memref<4xf32>
func.func @splits(%c: i1, %p: i1, %q: i1, %argument: !m) -> (i1, i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %s = arith.select %c, %b, %argument : !m
  %base, %offset, %size, %stride = memref.extract_strided_metadata %a : !m -> memref<f32>, index, index, index
  %owned:2 = bufferization.dealloc (%base, %b : memref<f32>, !m) if (%p, %q) retain (%s, %argument : !m, !m)
  return %owned#0, %owned#1 : i1, i1
}

func.func @surely_retained(%p: i1) -> (i1, i1) {
  %a = memref.alloc() : !m
  %other = memref.alloc() : !m
  %view = memref.cast %a : !m to memref<?xf32>
  %owned:2 = bufferization.dealloc (%a : !m) if (%p) retain (%view, %other : memref<?xf32>, !m)
  return %owned#0, %owned#1 : i1, i1
}
