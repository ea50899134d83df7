// A function starts a task on a local buffer and returns the future. %gate delays the task until after the return,
// so the task must free the buffer.
// EXPECT: 7
func.func private @start_task(%gate: !async.token, %x: i32) -> !async.value<i32> {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<2xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<2xi32>)
  %token, %future = async.execute [%gate] -> !async.value<i32> {
    %v = memref.load %m[%c0] : memref<2xi32>
    async.yield %v : i32
  }
  return %future : !async.value<i32>
}
func.func @main() {
  %k7 = arith.constant 7 : i32
  %gate = async.runtime.create : !async.token
  %future = func.call @start_task(%gate, %k7) : (!async.token, i32) -> !async.value<i32>
  async.runtime.set_available %gate : !async.token
  %r = async.await %future : !async.value<i32>
  vector.print %r : i32
  return
}

