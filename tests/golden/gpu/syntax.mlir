// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same
module attributes {gpu.container_module} {
gpu.module @kernels [#nvvm.target<chip = "sm_80">] attributes {test.a} {
  gpu.func @kernel(%a: memref<?xf32>, %n: index) workgroup(%w: memref<32xf32, #gpu.address_space<workgroup>>) private(%p: memref<1xf32, 5>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %t = gpu.thread_id x
    %b = gpu.block_id y upper_bound 8
    %d = gpu.block_dim z
    %g = gpu.grid_dim x
    %i = gpu.global_id x
    %l = gpu.lane_id
    %s = gpu.subgroup_id : index
    gpu.barrier
    %c = arith.constant 1 : i32
    %v, %ok = gpu.shuffle xor %c, %c, %c : i32
    %shared = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.printf "%d", %t : index
    gpu.printf "done"
    gpu.return
  }
  gpu.func @device(%a: f32) -> f32 {
    gpu.return %a : f32
  }
}
gpu.module @empty {}
gpu.binary @blob [#gpu.object<#nvvm.target, "">]
func.func @host(%a: memref<?xf32>, %n: index, %x: f32, %s: i32, %k: i64, %u: memref<*xf32>) {
  %t0 = gpu.wait async
  %m, %t1 = gpu.alloc async [%t0] (%n) : memref<?xf32>
  %h = gpu.alloc host_shared () : memref<4xf32>
  %t2 = gpu.memcpy async [%t1] %m, %a : memref<?xf32>, memref<?xf32>
  gpu.memset %m, %x : memref<?xf32>, f32
  %t3 = gpu.launch_func async [%t2] @kernels::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) dynamic_shared_memory_size %s args(%m : memref<?xf32>, %n : index)
  gpu.launch_func <%k : i64> @kernels::@kernel clusters in (%k, %k, %k) blocks in (%k, %k, %k) threads in (%k, %k, %k) : i64 args(%m : memref<?xf32>, %n : index)
  gpu.wait [%t3]
  gpu.wait
  gpu.host_register %u : memref<*xf32>
  gpu.host_unregister %u : memref<*xf32>
  gpu.set_default_device %s
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) {
    memref.store %x, %m[%tx] : memref<?xf32>
    gpu.terminator
  }
  %t4 = gpu.launch async [%t3] clusters(%cx, %cy, %cz) in (%ca = %n, %cb = %n, %cc = %n) blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) dynamic_shared_memory_size %s module(@mod) function(@fun) workgroup(%w: memref<32xf32, 3>) private(%p: memref<1xf32, 5>) {
    memref.store %x, %w[%cy] : memref<32xf32, 3>
    gpu.terminator
  } {test.a}
  gpu.dealloc %m : memref<?xf32>
  return
}
}
