// RUN: --allow-unregistered-dialect --buffer-deallocation-pipeline
func.func @f() {
  %a = memref.alloc() : memref<4xf32>
  "npu.enqueue"(%a) : (memref<4xf32>) -> ()
  return
}
