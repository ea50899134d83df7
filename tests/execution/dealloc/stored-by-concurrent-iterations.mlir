// The iterations of parallel loops, and tasks that a loop starts, store their buffers in one local container.
// OUTPUT-HAS: scf\.forall
!m = memref<4xi32>
func.func private @make(%i: index) -> !m {
  %x = arith.index_cast %i : index to i32
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func private @print_last(%table: memref<200x!m>) {
  %last = arith.constant 199 : index
  %m = memref.load %table[%last] : memref<200x!m>
  func.call @print_first(%m) : (!m) -> ()
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %count = arith.constant 200 : index
  %table = memref.alloc() : memref<200x!m>
  scf.forall (%i) in (200) {
    %m = func.call @make(%i) : (index) -> !m
    memref.store %m, %table[%i] : memref<200x!m>
  }
  func.call @print_last(%table) : (memref<200x!m>) -> ()
  scf.parallel (%i) = (%c0) to (%count) step (%c1) {
    %next = arith.addi %i, %c1 : index
    %m = func.call @make(%next) : (index) -> !m
    memref.store %m, %table[%i] : memref<200x!m>
  }
  func.call @print_last(%table) : (memref<200x!m>) -> ()
  %group = async.create_group %count : !async.group
  scf.for %i = %c0 to %count step %c1 {
    %token = async.execute {
      %next = arith.addi %i, %c2 : index
      %m = func.call @make(%next) : (index) -> !m
      memref.store %m, %table[%i] : memref<200x!m>
      async.yield
    }
    %rank = async.add_to_group %token, %group : !async.token
  }
  async.await_all %group
  func.call @print_last(%table) : (memref<200x!m>) -> ()
  return
}
// EXPECT: 199
// EXPECT: 200
// EXPECT: 201
