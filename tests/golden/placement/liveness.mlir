// RUN: --allow-unregistered-dialect --optimize-allocation-liveness
// REFERENCE: valid
!m = memref<4xf32>
func.func private @make() -> !m
func.func private @later()
func.func private @same(%m: !m) -> !m {
  return %m : !m
}

func.func @early(%out: !m, %c: i1, %i: index) -> f32 {
  %viewed = memref.alloc() : !m
  %lent = memref.alloc() : !m
  %made = call @make() : () -> !m
  %passed = bufferization.clone %out : !m to !m
  %guarded = memref.alloc() : !m
  %view = memref.cast %viewed : !m to memref<?xf32>
  %tensor = bufferization.to_tensor %lent : !m to tensor<4xf32>
  %alias = call @same(%passed) : (!m) -> !m
  scf.if %c {
    memref.copy %view, %made : memref<?xf32> to !m
  }
  memref.copy %alias, %guarded : !m to !m
  %x = tensor.extract %tensor[%i] : tensor<4xf32>
  call @later() : () -> ()
  memref.dealloc %viewed : !m
  memref.dealloc %lent : !m
  %base, %offset, %size, %stride = memref.extract_strided_metadata %made : !m -> memref<f32>, index, index, index
  memref.dealloc %base : memref<f32>
  memref.dealloc %passed : !m
  scf.if %c {
    memref.dealloc %guarded : !m
  }
  return %x : f32
}

func.func @stays() {
  %addressed = memref.alloc() : !m
  %seen = memref.alloc() : !m
  %address = memref.extract_aligned_pointer_as_index %addressed : !m -> index
  "npu.start"(%address, %seen) : (index, !m) -> ()
  call @later() : () -> ()
  memref.dealloc %addressed : !m
  memref.dealloc %seen : !m
  return
}
