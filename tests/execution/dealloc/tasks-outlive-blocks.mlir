// Tasks use buffers after their blocks end: through a group, a returned token, a callee and an async value.
!m = memref<2xi32>
func.func private @usleep(i32) -> i32
func.func private @delay() {
  %microseconds = arith.constant 20000 : i32
  %status = func.call @usleep(%microseconds) : (i32) -> i32
  return
}
func.func private @start_copy(%source: !m, %target: !m) -> !async.token {
  %token = async.execute {
    func.call @delay() : () -> ()
    memref.copy %source, %target : !m to !m
    async.yield
  }
  return %token : !async.token
}
func.func private @start_read(%x: i32) -> !async.value<i32> {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  %token, %future = async.execute -> !async.value<i32> {
    func.call @delay() : () -> ()
    %v = memref.load %m[%c0] : !m
    async.yield %v : i32
  }
  return %future : !async.value<i32>
}
func.func private @copy_in_branch(%c: i1, %out: !m) {
  %k5 = arith.constant 5 : i32
  %c1 = arith.constant 1 : index
  %group = async.create_group %c1 : !async.group
  scf.if %c {
    %m = memref.alloc() : !m
    linalg.fill ins(%k5 : i32) outs(%m : !m)
    %started = func.call @start_copy(%m, %out) : (!m, !m) -> !async.token
    %rank = async.add_to_group %started, %group : !async.token
  }
  async.await_all %group
  return
}
func.func private @start_chain(%m: !m) -> (!async.token, !async.token, !async.value<i32>) {
  %first = async.execute {
    func.call @delay() : () -> ()
    async.yield
  }
  %second, %future = async.execute [%first] -> !async.value<i32> {
    %c0 = arith.constant 0 : index
    %v = memref.load %m[%c0] : !m
    async.yield %v : i32
  }
  return %first, %second, %future : !async.token, !async.token, !async.value<i32>
}
func.func @main() {
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %k7 = arith.constant 7 : i32
  %out = memref.alloc() : memref<2x2xi32>
  %group = async.create_group %c4 : !async.group
  scf.for %i = %c0 to %c2 step %c1 {
    %x = arith.index_cast %i : index to i32
    %m = memref.alloc() : !m
    linalg.fill ins(%x : i32) outs(%m : !m)
    %first = async.execute {
      func.call @delay() : () -> ()
      %v = memref.load %m[%c0] : !m
      memref.store %v, %out[%i, %c0] : memref<2x2xi32>
      async.yield
    }
    %second = async.execute {
      %v = memref.load %m[%c1] : !m
      memref.store %v, %out[%i, %c1] : memref<2x2xi32>
      async.yield
    }
    %r0 = async.add_to_group %first, %group : !async.token
    %r1 = async.add_to_group %second, %group : !async.token
  }
  async.await_all %group
  %a = memref.load %out[%c1, %c0] : memref<2x2xi32>
  vector.print %a : i32
  %copy = memref.alloc() : !m
  func.call @copy_in_branch(%true, %copy) : (i1, !m) -> ()
  %b = memref.load %copy[%c0] : !m
  vector.print %b : i32
  %future = func.call @start_read(%k7) : (i32) -> !async.value<i32>
  %c = async.await %future : !async.value<i32>
  vector.print %c : i32
  %token, %value = async.execute -> !async.value<!m> {
    %k8 = arith.constant 8 : i32
    %m = memref.alloc() : !m
    linalg.fill ins(%k8 : i32) outs(%m : !m)
    async.yield %m : !m
  }
  %made = async.await %value : !async.value<!m>
  %d = memref.load %made[%c0] : !m
  vector.print %d : i32
  %chain:3 = func.call @start_chain(%copy) : (!m) -> (!async.token, !async.token, !async.value<i32>)
  %e = async.await %chain#2 : !async.value<i32>
  vector.print %e : i32
  return
}
// GENERIC
// EXPECT: 1
// EXPECT: 5
// EXPECT: 7
// EXPECT: 8
// EXPECT: 5
