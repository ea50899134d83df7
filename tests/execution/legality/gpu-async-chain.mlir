// A host buffer that an asynchronous copy reads is freed after the wait.
// GENERIC
// OUTPUT-HAS: (?s)gpu\.memcpy.*gpu\.wait.*memref\.dealloc
!m = memref<4xi32>
func.func @f(%x: i32) {
  %c1 = arith.constant 1 : index
  %host = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%host : !m)
  %u = memref.cast %host : !m to memref<*xi32>
  gpu.host_register %u : memref<*xi32>
  %t0 = gpu.wait async
  %dev, %t1 = gpu.alloc async [%t0] () : !m
  %t2 = gpu.memcpy async [%t1] %dev, %host : !m, !m
  %t3 = gpu.memset async [%t2] %dev, %x : !m, i32
  gpu.launch blocks(%a, %b, %c) in (%d = %c1, %e = %c1, %f = %c1) threads(%g, %h, %i) in (%j = %c1, %k = %c1, %l = %c1) {
    %tmp = memref.alloc() : !m
    memref.store %x, %tmp[%g] : !m
    %v = memref.load %tmp[%h] : !m
    memref.store %v, %host[%g] : !m
    gpu.terminator
  }
  %t4 = gpu.dealloc async [%t3] %dev : !m
  gpu.wait [%t4]
  return
}
