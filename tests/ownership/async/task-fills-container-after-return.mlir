// A callee starts a task that stores a buffer in its caller's container, and returns the token.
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
func.func private @start(%cell: memref<!m>, %i: index) -> !async.token attributes {no_inline} {
  %token = async.execute {
    %m = func.call @make(%i) : (index) -> !m
    memref.store %m, %cell[] : memref<!m>
    async.yield
  }
  return %token : !async.token
}
async.func private @put(%cell: memref<!m>, %m: !m) -> !async.token {
  memref.store %m, %cell[] : memref<!m>
  return
}
func.func private @run(%c: i1) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %cell = memref.alloc() : memref<!m>
  %token = scf.if %c -> !async.token {
    %started = func.call @start(%cell, %c1) : (memref<!m>, index) -> !async.token
    scf.yield %started : !async.token
  } else {
    %m = func.call @make(%c2) : (index) -> !m
    %started = async.call @put(%cell, %m) : (memref<!m>, !m) -> !async.token
    async.await %started : !async.token
    scf.yield %started : !async.token
  }
  async.await %token : !async.token
  %m = memref.load %cell[] : memref<!m>
  func.call @print_first(%m) : (!m) -> ()
  return
}
func.func @main() {
  %false = arith.constant false
  %true = arith.constant true
  func.call @run(%true) : (i1) -> ()
  func.call @run(%false) : (i1) -> ()
  return
}
