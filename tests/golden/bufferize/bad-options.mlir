// RUN: --one-shot-bufferize=create-deallocs
// RUN: --one-shot-bufferize=allow-return-allocs
// RUN: --one-shot-bufferize=print-conflicts
// RUN: --one-shot-bufferize="copy-before-write test-analysis-only"
// RUN: --one-shot-bufferize=unknown-type-conversion=infer-layout-map
// RUN: --one-shot-bufferize=no-analysis-func-filter=f
// RUN: --one-shot-bufferize=buffer-alignment=48
// RUN: --one-shot-bufferize=alloc-op=arith.addi
// RUN: --one-shot-bufferize=default-memory-space=f32
// EXIT: 2
func.func @f() {
  return
}
