// Each iteration starts a task on the carried tensor and then updates that tensor.
!t = tensor<4xi32>
func.func private @usleep(i32) -> i32
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k30000 = arith.constant 30000 : i32
  %k40000 = arith.constant 40000 : i32
  %t = tensor.splat %k1 : !t
  %g = async.create_group %c2 : !async.group
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t) -> !t {
    %x = arith.index_cast %i : index to i32
    %d0 = arith.muli %x, %k40000 : i32
    %d = arith.addi %d0, %k30000 : i32
    %token = async.execute {
      %s = func.call @usleep(%d) : (i32) -> i32
      %v = tensor.extract %a[%c0] : !t
      vector.print %v : i32
      async.yield
    }
    %k = async.add_to_group %token, %g : !async.token
    %n = linalg.add ins(%a, %a : !t, !t) outs(%a : !t) -> !t
    scf.yield %n : !t
  }
  async.await_all %g
  %v = tensor.extract %r[%c0] : !t
  vector.print %v : i32
  return
}
// EXPECT: 1
// EXPECT: 2
// EXPECT: 4
