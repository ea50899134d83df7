// The caller's allocation keeps the properties of the callee's, and a guarded one stays in the callee.
// RUN: --buffer-results-to-out-params=only-without-copies
// RUN: --buffer-results-to-out-params=hoist-static-allocs
// REFERENCE: valid
func.func private @manual() -> memref<4xf32, 3> {
  %m = memref.alloc() {alignment = 256, bufferization.manual_deallocation} : memref<4xf32, 3>
  return %m : memref<4xf32, 3>
}
func.func private @guarded(%has_memory: i1) -> memref<100000000000xf32> {
  cf.assert %has_memory, "out of memory"
  %m = memref.alloc() : memref<100000000000xf32>
  return %m : memref<100000000000xf32>
}
func.func @caller(%has_memory: i1) {
  %manual = func.call @manual() : () -> memref<4xf32, 3>
  memref.dealloc %manual {bufferization.manual_deallocation} : memref<4xf32, 3>
  %guarded = func.call @guarded(%has_memory) : (i1) -> memref<100000000000xf32>
  return
}
