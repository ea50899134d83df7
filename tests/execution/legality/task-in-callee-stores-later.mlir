// A callee starts a task that writes the memref behind a tensor after the call has returned.
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @usleep(i32) -> i32
func.func private @start(%m: !m) -> !async.token attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %k20000 = arith.constant 20000 : i32
  %token = async.execute {
    %s = func.call @usleep(%k20000) : (i32) -> i32
    memref.store %k9, %m[%c0] : !m
    async.yield
  }
  return %token : !async.token
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k3 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict : !m to !t
  %e = tensor.empty() : !t
  %sum = linalg.add ins(%t, %t : !t, !t) outs(%e : !t) -> !t
  %token = func.call @start(%m) : (!m) -> !async.token
  async.await %token : !async.token
  %v = tensor.extract %sum[%c0] : !t
  vector.print %v : i32
  return
}
// EXPECT: 6
