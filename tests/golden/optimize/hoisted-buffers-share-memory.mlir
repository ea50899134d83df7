// RUN: --bufd-reuse-buffers
// Hoisting all three would raise the peak by half, so %late uses the memory of %padded.
func.func @stencil(%s: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %padded = memref.alloc() : memref<130x130xf32>
    %sum = memref.alloc() : memref<128x128xf32>
    linalg.fill ins(%s : f32) outs(%padded : memref<130x130xf32>)
    memref.dealloc %padded : memref<130x130xf32>
    %late = memref.alloc() : memref<128x128xf32>
    linalg.copy ins(%sum : memref<128x128xf32>) outs(%late : memref<128x128xf32>)
    memref.dealloc %late : memref<128x128xf32>
    memref.dealloc %sum : memref<128x128xf32>
  }
  return
}

// Buffers of different element types cannot share memory, and together they exceed 1.25 times the peak.
func.func @different_elements(%s: f32, %k: i32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %floats = memref.alloc() : memref<130x130xf32>
    linalg.fill ins(%s : f32) outs(%floats : memref<130x130xf32>)
    memref.dealloc %floats : memref<130x130xf32>
    %integers = memref.alloc() : memref<128x128xi32>
    linalg.fill ins(%k : i32) outs(%integers : memref<128x128xi32>)
    memref.dealloc %integers : memref<128x128xi32>
  }
  return
}
