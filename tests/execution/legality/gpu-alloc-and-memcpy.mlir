// A host temporary is copied to a gpu.alloc buffer, which is returned. Only the host temporary is freed.
// OUTPUT-LACKS: (?s)dealloc.*dealloc|bufferization\.clone
// PASSES: --buffer-deallocation-pipeline
// GENERIC
// OUTPUT-HAS: memref\.dealloc
func.func @upload_buffer() -> memref<4xi32> {
  %k1 = arith.constant 1 : i32
  %host = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k1 : i32) outs(%host : memref<4xi32>)
  %device = gpu.alloc () : memref<4xi32>
  gpu.memcpy %device, %host : memref<4xi32>, memref<4xi32>
  return %device : memref<4xi32>
}
