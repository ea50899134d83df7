// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same

func.func @tensors(%t: tensor<?xf32>, %m: memref<?xf32, strided<[?]>, 1>, %any: memref<*xf32>, %n: index) {
  %0 = bufferization.to_tensor %m restrict writable : memref<?xf32, strided<[?]>, 1> to tensor<?xf32>
  %1 = bufferization.to_tensor %any {note} : memref<*xf32> to tensor<*xf32>
  %2 = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  %3 = bufferization.alloc_tensor(%n) size_hint=%n {memory_space = 1} : tensor<?x2xf32>
  %4 = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %5 = bufferization.materialize_in_destination %t in %4 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %t in restrict writable %2 : (tensor<?xf32>, memref<?xf32>) -> ()
  bufferization.dealloc_tensor %3 : tensor<?x2xf32>
  return
}

func.func @buffers(%a: memref<2xf32>, %b: memref<*xi8>, %c: i1) {
  %0 = bufferization.clone %a : memref<2xf32> to memref<?xf32>
  %1:2 = bufferization.dealloc (%a, %b : memref<2xf32>, memref<*xi8>) if (%c, %c) retain (%0, %a : memref<?xf32>, memref<2xf32>)
  %2 = bufferization.dealloc retain (%a : memref<2xf32>) {note}
  bufferization.dealloc (%a : memref<2xf32>) if (%c)
  bufferization.dealloc
  return
}
