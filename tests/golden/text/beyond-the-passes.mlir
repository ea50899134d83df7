// RUN: --split-input-file
// RUN: --split-input-file --cse

func.func @buffer_from_parallel(%m: memref<2xf32>) {
  %0 = affine.parallel (%i) = (0) to (4) reduce ("assign") -> memref<2xf32> {
    affine.yield %m : memref<2xf32>
  }
  return
}

// -----

func.func @unranked_copy(%t: tensor<*xf32>) {
  %0 = bufferization.alloc_tensor() copy(%t) : tensor<*xf32>
  return
}

// -----

func.func @other_tensor_type(%t: !test.test_tensor<[2], f32>) {
  %0 = bufferization.to_buffer %t : !test.test_tensor<[2], f32> to !test.test_memref<[2], f32>
  return
}

// -----

func.func @clone_of_another_size(%m: memref<4xf32>) {
  %0 = bufferization.clone %m : memref<4xf32> to memref<5xf32>
  return
}

// -----

ml_program.global private mutable @outer : i32
module {
  func.func @load() {
    %0 = ml_program.global_load @outer : i32
    return
  }
}

// -----

func.func @concat_too_long(%a: tensor<8xf32>, %b: tensor<?xf32>) {
  %0 = tensor.concat dim(0) %a, %b : (tensor<8xf32>, tensor<?xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @negative_padding(%t: tensor<8xf32>, %x: f32) {
  %0 = tensor.pad %t low[-1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<8xf32> to tensor<7xf32>
  return
}
