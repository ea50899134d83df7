// The ops that allocate, copy and free, and where buffers lie.
// RUN: --one-shot-bufferize="bufferize-function-boundaries alloc-op=memref.alloca copy-op=linalg.copy"
// RUN: --allow-unregistered-dialect --one-shot-bufferize="bufferize-function-boundaries alloc-op=pool.get copy-op=pool.move dealloc-op=pool.put"
// RUN: --one-shot-bufferize="bufferize-function-boundaries default-memory-space=3 buffer-alignment=0"
// RUN: --one-shot-bufferize="bufferize-function-boundaries use-encoding-for-memory-space"
// REFERENCE: valid
func.func @scratch(%t: tensor<?xf32, 1>, %i: index) -> f32 {
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<?xf32, 1>
  %v = tensor.extract %copy[%i] : tensor<?xf32, 1>
  bufferization.dealloc_tensor %copy : tensor<?xf32, 1>
  return %v : f32
}
