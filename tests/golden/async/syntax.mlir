// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same
async.func @task(%x: f32) -> !async.value<f32> {
  return %x : f32
}
func.func @tasks(%x: f32, %n: index) {
  %t, %v = async.execute -> !async.value<f32> {
    async.yield %x : f32
  }
  %t1 = async.execute [%t] (%v as %y: !async.value<f32>) attributes {test.a} {
    async.yield
  }
  %t2, %w:2 = async.execute -> (!async.value<f32>, !async.value<memref<?xf32>>) {
    %p = ub.poison : memref<?xf32>
    async.yield %x, %p : f32, memref<?xf32>
  }
  %r = async.await %v : !async.value<f32>
  async.await %t1 : !async.token
  %g = async.create_group %n : !async.group
  %i = async.add_to_group %t, %g : !async.token
  async.await_all %g
  %c = async.call @task(%x) : (f32) -> !async.value<f32>
  return
}
