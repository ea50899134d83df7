// RUN: --op-models=unknown-effects.json --buffer-deallocation-pipeline --optimize-allocation-liveness
// my.publish may keep the address of %published, so that buffer lives to the end of its block, also if a callee
// publishes it. %inspected is freed after its last use.
!m = memref<4xf32>
func.func private @flush()

func.func private @publish(%buffer: !m) {
  "my.publish"(%buffer) : (!m) -> ()
  return
}

func.func @frees_after_flush() {
  %published = memref.alloc() : !m
  "my.publish"(%published) : (!m) -> ()
  %published_by_callee = memref.alloc() : !m
  call @publish(%published_by_callee) : (!m) -> ()
  %inspected = memref.alloc() : !m
  "my.inspect"(%inspected) : (!m) -> ()
  call @flush() : () -> ()
  return
}
