// A buffer that a pointer, a cast, an external function or an asynchronous region may still use stays where it is.
// RUN: --allow-unregistered-dialect --buffer-loop-hoisting --promote-buffers-to-stack --optimize-allocation-liveness --bufd-swap-buffers
// REFERENCE: valid
!m = memref<4xf32>
func.func private @retain(!m)
func.func private @finish()

func.func @pointer_is_returned() -> index {
  %m = memref.alloc() : !m
  %pointer = memref.extract_aligned_pointer_as_index %m : !m -> index
  return %pointer : index
}

func.func @each_iteration_is_retained(%c0: index, %n: index, %c1: index) {
  scf.for %i = %c0 to %n step %c1 {
    %external = memref.alloc() : !m
    func.call @retain(%external) : (!m) -> ()
    %cast = memref.alloc() : !m
    %handle = builtin.unrealized_conversion_cast %cast : !m to i64
    %captured = memref.alloc() : !m
    "test.spawn"() ({
      memref.copy %external, %captured : !m to !m
      "test.end"() : () -> ()
    }) : () -> ()
    %manual = memref.alloc() {bufferization.manual_deallocation} : !m
  }
  return
}

func.func @carried_buffer_is_retained(%c0: index, %n: index, %c1: index, %first: !m) {
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> !m {
    %new = memref.alloc() : !m
    func.call @retain(%old) : (!m) -> ()
    scf.yield %new : !m
  }
  return
}

// The free bounds the untracked uses, so this one may move to the stack.
func.func @free_bounds_the_uses() {
  %m = memref.alloc() : !m
  func.call @retain(%m) : (!m) -> ()
  func.call @finish() : () -> ()
  memref.dealloc %m : !m
  return
}

func.func @assertion_guards_size(%size: index, %is_valid: i1) {
  affine.for %i = 0 to 8 {
    cf.assert %is_valid, "invalid size"
    %m = memref.alloc(%size) : memref<?xf32>
    memref.dealloc %m : memref<?xf32>
  }
  return
}
