// The group is awaited before the task joins it, so a task may outlive the buffer.
// MUST-REJECT
!m = memref<4xi32>
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k1 : i32) outs(%m : !m)
  %group = async.create_group %c2 : !async.group
  async.await_all %group
  scf.for %i = %c0 to %c2 step %c1 {
    %token = async.execute {
      func.call @print_first(%m) : (!m) -> ()
      async.yield
    }
    %rank = async.add_to_group %token, %group : !async.token
  }
  return
}
