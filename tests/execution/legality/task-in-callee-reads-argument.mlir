// The callee's task reads its tensor argument after the caller has updated that tensor.
!t = tensor<4xi32>
func.func private @usleep(i32) -> i32
func.func private @start(%t: !t) -> !async.token {
  %c0 = arith.constant 0 : index
  %k40000 = arith.constant 40000 : i32
  %token = async.execute {
    %s = func.call @usleep(%k40000) : (i32) -> i32
    %v = tensor.extract %t[%c0] : !t
    vector.print %v : i32
    async.yield
  }
  return %token : !async.token
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %t = tensor.splat %k1 : !t
  %u = tensor.insert %k2 into %t[%c1] : !t
  %token = func.call @start(%u) : (!t) -> !async.token
  %n = linalg.add ins(%u, %u : !t, !t) outs(%u : !t) -> !t
  %e = tensor.empty() : !t
  %o = linalg.mul ins(%n, %n : !t, !t) outs(%e : !t) -> !t
  %v = tensor.extract %o[%c0] : !t
  async.await %token : !async.token
  vector.print %v : i32
  return
}
// EXPECT: 1
// EXPECT: 4
