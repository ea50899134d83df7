// RUN: --bufd-reuse-buffers
// RUN: --bufd-pack-arena
func.func @temporaries(%s: f32, %n: index, %start: index) {
  %a = memref.alloc() : memref<4x8xf32>
  linalg.fill ins(%s : f32) outs(%a : memref<4x8xf32>)
  memref.dealloc %a : memref<4x8xf32>
  scf.for %i = %start to %n step %n {
    %b = memref.alloc() : memref<32xf32>
    %c = memref.alloc(%n) : memref<?xf32>
    linalg.fill ins(%s : f32) outs(%b : memref<32xf32>)
    linalg.fill ins(%s : f32) outs(%c : memref<?xf32>)
    memref.dealloc %b : memref<32xf32>
    memref.dealloc %c : memref<?xf32>
  }
  return
}

// Keeping %a for %c would raise the peak.
func.func @no_room(%s: f32) {
  %a = memref.alloc() : memref<100000xf32>
  linalg.fill ins(%s : f32) outs(%a : memref<100000xf32>)
  memref.dealloc %a : memref<100000xf32>
  %b = memref.alloc() : memref<200000xf32>
  linalg.fill ins(%s : f32) outs(%b : memref<200000xf32>)
  memref.dealloc %b : memref<200000xf32>
  %c = memref.alloc() : memref<100000xf32>
  linalg.fill ins(%s : f32) outs(%c : memref<100000xf32>)
  memref.dealloc %c : memref<100000xf32>
  return
}
