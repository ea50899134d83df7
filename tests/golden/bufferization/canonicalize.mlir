// RUN: --canonicalize --allow-unregistered-dialect
// REFERENCE: valid

func.func @tensor_round_trips(%t: tensor<f32>, %f: f32) -> (tensor<f32>, tensor<f32>) {
  %m = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %before = bufferization.to_tensor %m : memref<f32> to tensor<f32>
  memref.store %f, %m[] : memref<f32>
  %after = bufferization.to_tensor %m : memref<f32> to tensor<f32>
  return %before, %after : tensor<f32>, tensor<f32>
}

func.func @write_to_another_buffer(%m: memref<2xf32>, %f: f32) -> (memref<2xf32, strided<[?]>>, memref<f32>) {
  %t = bufferization.to_tensor %m : memref<2xf32> to tensor<2xf32>
  %other = memref.alloc() : memref<f32>
  memref.store %f, %other[] : memref<f32>
  %back = bufferization.to_buffer %t : tensor<2xf32> to memref<2xf32, strided<[?]>>
  return %back, %other : memref<2xf32, strided<[?]>>, memref<f32>
}

func.func @write_to_a_possible_alias(%m: memref<f32>, %alias: memref<f32>, %f: f32) -> memref<f32> {
  %t = bufferization.to_tensor %m : memref<f32> to tensor<f32>
  memref.store %f, %alias[] : memref<f32>
  %back = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  return %back : memref<f32>
}

func.func @write_later_in_a_loop(%m: memref<f32>, %from: index, %to: index) {
  %t = bufferization.to_tensor %m : memref<f32> to tensor<f32>
  scf.for %i = %from to %to step %to {
    %back = bufferization.to_buffer %t read_only : tensor<f32> to memref<f32>
    %x = memref.load %back[] : memref<f32>
    %y = arith.negf %x : f32
    memref.store %y, %m[] : memref<f32>
  }
  return
}

func.func @only_writable_is_written(%a: memref<f32>, %b: memref<f32>, %f: f32) {
  %t = bufferization.to_tensor %a restrict writable : memref<f32> to tensor<f32>
  %x = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  memref.store %f, %x[] : memref<f32>
  %u = bufferization.to_tensor %b restrict : memref<f32> to tensor<f32>
  %y = bufferization.to_buffer %u : tensor<f32> to memref<f32>
  memref.store %f, %y[] : memref<f32>
  return
}

func.func @layout_not_known(%m: memref<2xf32, strided<[?]>>) -> memref<2xf32> {
  %t = bufferization.to_tensor %m : memref<2xf32, strided<[?]>> to tensor<2xf32>
  %back = bufferization.to_buffer %t : tensor<2xf32> to memref<2xf32>
  return %back : memref<2xf32>
}

func.func @alloc_tensor(%n: index) -> tensor<?x?xf32> {
  %c3 = arith.constant 3 : index
  %dead = bufferization.alloc_tensor() : tensor<2xf32>
  %t = bufferization.alloc_tensor(%c3, %n) : tensor<?x?xf32>
  return %t : tensor<?x?xf32>
}

func.func @clones(%m: memref<f32>, %f: f32) -> (f32, f32, memref<f32>) {
  %dead = bufferization.clone %m : memref<f32> to memref<f32>
  memref.dealloc %dead : memref<f32>
  %only_read = bufferization.clone %m : memref<f32> to memref<f32>
  %x = memref.load %only_read[] : memref<f32>
  memref.dealloc %only_read : memref<f32>
  %snapshot = bufferization.clone %m : memref<f32> to memref<f32>
  memref.store %f, %m[] : memref<f32>
  %y = memref.load %snapshot[] : memref<f32>
  memref.dealloc %snapshot : memref<f32>
  %moved = bufferization.clone %m : memref<f32> to memref<f32>
  memref.dealloc %m : memref<f32>
  return %x, %y, %moved : f32, f32, memref<f32>
}

func.func @deallocs(%a: memref<f32>, %b: memref<f32>, %kept: memref<f32>, %p: i1, %q: i1) -> (i1, i1, i1) {
  %false = arith.constant false
  %unused = memref.alloc() : memref<2xf32>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %unused
      : memref<2xf32> -> memref<f32>, index, index, index
  %r:2 = bufferization.dealloc (%a, %b, %a, %base : memref<f32>, memref<f32>, memref<f32>, memref<f32>)
      if (%p, %false, %q, %p) retain (%kept, %kept : memref<f32>, memref<f32>)
  %none = bufferization.dealloc (%b : memref<f32>) if (%false) retain (%kept : memref<f32>)
  return %r#0, %r#1, %none : i1, i1, i1
}
