// Concurrent regions, memory spaces, alignments and discardable attributes keep allocations apart.
// RUN: --allow-unregistered-dialect --bufd-pack-arena --bufd-reuse-buffers
// REFERENCE: valid
!m = memref<4xf32>
func.func @concurrent(%n: index) {
  scf.forall (%i) in (%n) {
    %a = memref.alloc() : !m
    %b = memref.alloc() : !m
    memref.dealloc %a : !m
    memref.dealloc %b : !m
  }
  "test.spawn"() ({
    %a = memref.alloc() : !m
    memref.dealloc %a : !m
    "test.end"() : () -> ()
  }) : () -> ()
  return
}

func.func @properties() {
  %plain = memref.alloc() : !m
  memref.dealloc %plain : !m
  %shared = memref.alloc() : memref<4xf32, 3>
  memref.dealloc %shared : memref<4xf32, 3>
  %aligned = memref.alloc() {alignment = 4096} : !m
  memref.dealloc %aligned : !m
  %manual = memref.alloc() {bufferization.manual_deallocation} : !m
  memref.dealloc %manual {bufferization.manual_deallocation} : !m
  %wide = memref.alloc() : memref<4xvector<32xf32>>
  memref.dealloc %wide : memref<4xvector<32xf32>>
  return
}

// The assertion guards the 400 GB, so they stay out of the arena.
func.func @assertion_guards_size(%has_memory: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  memref.dealloc %a : !m
  memref.dealloc %b : !m
  cf.assert %has_memory, "out of memory"
  %huge = memref.alloc() : memref<100000000000xf32>
  memref.dealloc %huge : memref<100000000000xf32>
  return
}
