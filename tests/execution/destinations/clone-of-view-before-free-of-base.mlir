// A view is cloned, and its base is freed at once. canonicalize can return the view itself.
// PASSES: --canonicalize
func.func @flatten_buffer(%v: i32) -> memref<4xi32> {
  %m = memref.alloc() : memref<2x2xi32>
  linalg.fill ins(%v : i32) outs(%m : memref<2x2xi32>)
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x2xi32> into memref<4xi32>
  %clone = bufferization.clone %flat : memref<4xi32> to memref<4xi32>
  memref.dealloc %m : memref<2x2xi32>
  return %clone : memref<4xi32>
}
// OUTPUT-LACKS: bufferization\.clone
