// The caller frees a returned container and its element itself.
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
func.func private @build(%i: index) -> memref<!m> {
  %cell = memref.alloc() : memref<!m>
  %m = func.call @make(%i) : (index) -> !m
  memref.store %m, %cell[] : memref<!m>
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
 memref.dealloc %m : !m
 memref.dealloc %c : memref<!m>
 return }
// EXPECT: 2
