// A heap temporary that is passed to gpu.launch_func is freed after the launch.
// PASSES: --buffer-deallocation-pipeline
// GENERIC
// OUTPUT-HAS: (?s)gpu\.launch_func.*memref\.dealloc
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @store_one(%m: memref<4xi32>) kernel {
      %i = gpu.thread_id x
      %one = arith.constant 1 : i32
      memref.store %one, %m[%i] : memref<4xi32>
      gpu.return
    }
  }
  func.func @launch_kernel() -> i32 {
    %one = arith.constant 1 : index
    %m = memref.alloc() : memref<4xi32>
    gpu.launch_func @kernels::@store_one blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%m : memref<4xi32>)
    %v = memref.load %m[%one] : memref<4xi32>
    return %v : i32
  }
}
