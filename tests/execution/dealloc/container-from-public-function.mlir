// A public function returns a container that a helper fills, and has a caller in the module.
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
func.func private @put(%cell: memref<!m>, %m: !m) {
  memref.store %m, %cell[] : memref<!m>
  return
}
func.func @build(%i: index) -> memref<!m> {
  %cell = memref.alloc() : memref<!m>
  %m = func.call @make(%i) : (index) -> !m
  func.call @put(%cell, %m) : (memref<!m>, !m) -> ()
  return %cell : memref<!m>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
 %c = func.call @build(%c2) : (index) -> memref<!m>
 %m = memref.load %c[] : memref<!m>
 func.call @print_first(%m) : (!m) -> ()
 return }
// EXPECT: 2
