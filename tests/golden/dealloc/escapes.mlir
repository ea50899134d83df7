// RUN: --buffer-deallocation-pipeline
// REFERENCE: valid
!m = memref<4xf32>
func.func private @keep(%cell: memref<!m>, %buffer: !m) attributes {no_inline} {
  memref.store %buffer, %cell[] : memref<!m>
  return
}

func.func @stored_by_callee(%cell: memref<!m>) {
  %a = memref.alloc() : !m
  call @keep(%cell, %a) : (memref<!m>, !m) -> ()
  return
}

func.func @returned_as_tensor() -> tensor<4xf32> {
  %a = memref.alloc() : !m
  %t = bufferization.to_tensor %a : !m to tensor<4xf32>
  return %t : tensor<4xf32>
}

func.func @tensor_dies_in_later_block(%c: i1, %i: index, %out: !m) {
  %a = memref.alloc() : !m
  %t = bufferization.to_tensor %a : !m to tensor<4xf32>
  cf.cond_br %c, ^read, ^exit
^read:
  %x = tensor.extract %t[%i] : tensor<4xf32>
  memref.store %x, %out[%i] : !m
  cf.br ^exit
^exit:
  return
}

func.func @buffer_of_tensor_is_not_owned(%t: tensor<4xf32>) -> !m {
  %b = bufferization.to_buffer %t : tensor<4xf32> to !m
  return %b : !m
}

func.func @manual(%out: !m) {
  %a = memref.alloc() {bufferization.manual_deallocation} : !m
  memref.copy %a, %out : !m to !m
  return
}

func.func @yielded_then_returned(%c: i1, %other: tensor<4xf32>) -> tensor<4xf32> {
  %r = scf.if %c -> tensor<4xf32> {
    %a = memref.alloc() : !m
    %t = bufferization.to_tensor %a : !m to tensor<4xf32>
    scf.yield %t : tensor<4xf32>
  } else {
    scf.yield %other : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

func.func @returned_on_some_runs(%c: i1, %other: tensor<4xf32>) -> tensor<4xf32> {
  %a = memref.alloc() : !m
  %t = bufferization.to_tensor %a : !m to tensor<4xf32>
  %r = arith.select %c, %t, %other : tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @caller_frees_buffer_of_returned_tensor(%i: index) -> f32 {
  %a = memref.alloc() : !m
  %t = call @as_tensor(%a) : (!m) -> tensor<4xf32>
  %x = tensor.extract %t[%i] : tensor<4xf32>
  return %x : f32
}

func.func private @as_tensor(%a: !m) -> tensor<4xf32> {
  %t = bufferization.to_tensor %a : !m to tensor<4xf32>
  return %t : tensor<4xf32>
}
