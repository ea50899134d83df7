// A task yields a container, whose element the awaiting function reads.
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
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
 %t, %v = async.execute -> !async.value<memref<!m>> {
  %cell = memref.alloc() : memref<!m>
  %m = func.call @make(%c2) : (index) -> !m
  memref.store %m, %cell[] : memref<!m>
  async.yield %cell : memref<!m>
 }
 %c = async.await %v : !async.value<memref<!m>>
 %m = memref.load %c[] : memref<!m>
 func.call @print_first(%m) : (!m) -> ()
 return }
// EXPECT: 2
