// Buffers reach @main as the payloads of an async.func and of a function that returns an !async.value.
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
func.func private @start(%i: index) -> !async.value<!m> {
  %token, %value = async.execute -> !async.value<!m> {
    %m = func.call @make(%i) : (index) -> !m
    async.yield %m : !m
  }
  return %value : !async.value<!m>
}
async.func private @produce(%i: index) -> !async.value<!m> {
  %m = func.call @make(%i) : (index) -> !m
  return %m : !m
}
async.func private @increment(%input: !async.value<!m>) -> (!async.token, !async.value<!m>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = async.await %input : !async.value<!m>
  %x = memref.load %m[%c0] : !m
  %i = arith.index_cast %x : i32 to index
  %next = arith.addi %i, %c1 : index
  %result = func.call @make(%next) : (index) -> !m
  return %result : !m
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %first = func.call @start(%c1) : (index) -> !async.value<!m>
  %token, %second = async.call @increment(%first) : (!async.value<!m>) -> (!async.token, !async.value<!m>)
  %third = async.call @produce(%c3) : (index) -> !async.value<!m>
  %b = async.await %second : !async.value<!m>
  %c = async.await %third : !async.value<!m>
  func.call @print_first(%b) : (!m) -> ()
  func.call @print_first(%c) : (!m) -> ()
  return
}
// EXPECT: 2
// EXPECT: 3
