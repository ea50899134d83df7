// RUN: --canonicalize
// REFERENCE: same

func.func @dim_of_to_tensor(%m: memref<?xf32>, %i: index) -> index {
  %t = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  %size = tensor.dim %t, %i : tensor<?xf32>
  return %size : index
}

func.func @dim_and_load_of_to_buffer(%t: tensor<?xf32>, %i: index) -> (index, f32) {
  %c0 = arith.constant 0 : index
  %m = bufferization.to_buffer %t : tensor<?xf32> to memref<?xf32>
  %size = memref.dim %m, %c0 : memref<?xf32>
  %x = memref.load %m[%i] : memref<?xf32>
  return %size, %x : index, f32
}

func.func @to_buffer_of_cast(%t: tensor<3x5xf32>) -> memref<?x?xf32> {
  %cast = tensor.cast %t : tensor<3x5xf32> to tensor<?x?xf32>
  %m = bufferization.to_buffer %cast read_only : tensor<?x?xf32> to memref<?x?xf32>
  return %m : memref<?x?xf32>
}

func.func @clone_of_cast(%m: memref<6xf32>) -> memref<?xf32> {
  %cast = memref.cast %m : memref<6xf32> to memref<?xf32>
  %clone = bufferization.clone %cast : memref<?xf32> to memref<?xf32>
  return %clone : memref<?xf32>
}

func.func @clone_of_view_before_free(%m: memref<2x3xf32>) -> memref<6xf32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  %clone = bufferization.clone %flat : memref<6xf32> to memref<6xf32>
  memref.dealloc %m : memref<2x3xf32>
  return %clone : memref<6xf32>
}

func.func @dim_of_tensor_reshape(%t: tensor<?xf32>, %shape: tensor<2xi64>, %i: index) -> index {
  %r = tensor.reshape %t(%shape) : (tensor<?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  %size = tensor.dim %r, %i : tensor<?x?xf32>
  return %size : index
}

func.func @dim_of_memref_reshape(%m: memref<?xf32>, %shape: memref<2xindex>, %i: index) -> index {
  %r = memref.reshape %m(%shape) : (memref<?xf32>, memref<2xindex>) -> memref<?x?xf32>
  memref.store %i, %shape[%i] : memref<2xindex>
  %size = memref.dim %r, %i : memref<?x?xf32>
  return %size : index
}

func.func @dim_of_alloc_tensor(%t: tensor<?xf32>, %n: index) -> (index, index, tensor<?xf32>, tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %new = bufferization.alloc_tensor(%n) : tensor<?xf32>
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  %new_size = tensor.dim %new, %c0 : tensor<?xf32>
  %copy_size = tensor.dim %copy, %c0 : tensor<?xf32>
  return %new_size, %copy_size, %new, %copy : index, index, tensor<?xf32>, tensor<?xf32>
}

func.func @dealloc_with_repeated_operands(%a: memref<2xf32>, %b: memref<2xf32>, %p: i1, %q: i1) -> (i1, i1) {
  %false = arith.constant false
  %owned:2 = bufferization.dealloc (%a, %a, %b : memref<2xf32>, memref<2xf32>, memref<2xf32>) if (%p, %q, %false)
      retain (%b, %b : memref<2xf32>, memref<2xf32>)
  return %owned#0, %owned#1 : i1, i1
}

func.func @dealloc_with_one_condition_twice(%a: memref<2xf32>, %p: i1) {
  bufferization.dealloc (%a, %a : memref<2xf32>, memref<2xf32>) if (%p, %p)
  return
}

func.func @dealloc_of_unused_allocation(%a: memref<2xf32>, %p: i1) {
  %m = memref.alloc() : memref<4xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<4xf32> -> memref<f32>, index, index, index
  bufferization.dealloc (%base, %a : memref<f32>, memref<2xf32>) if (%p, %p)
  return
}

func.func @dealloc_of_cast(%a: memref<2xf32>, %b: memref<2xf32>, %p: i1) -> i1 {
  %freed = memref.cast %a : memref<2xf32> to memref<?xf32>
  %retained = memref.cast %b : memref<2xf32> to memref<?xf32>
  %owned = bufferization.dealloc (%freed : memref<?xf32>) if (%p) retain (%retained : memref<?xf32>)
  return %owned : i1
}
