// RUN: --split-input-file

func.func @f(%m: memref<4xf32>) {
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = bufferization.to_buffer %t : tensor<4xf32>
  return
}

// -----

func.func @f() {
  %0 = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @f(%n: index, %d: tensor<?xf32>) {
  %0 = bufferization.alloc_tensor(%n) copy(%d) : tensor<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = bufferization.to_buffer %m : memref<4xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>) {
  bufferization.materialize_in_destination %t in %m : (tensor<4xf32>, memref<4xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %d: tensor<?xf32>) {
  bufferization.materialize_in_destination %t in %d : (tensor<4xf32>, tensor<?xf32>) -> ()
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = bufferization.materialize_in_destination %t in restrict %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%c: i1, %m: memref<4xf32>) {
  bufferization.dealloc (%m : memref<4xf32>) if (%c, %c)
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  "bufferization.dealloc"(%m) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (memref<4xf32>) -> ()
  return
}
