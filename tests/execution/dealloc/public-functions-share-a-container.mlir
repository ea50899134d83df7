// Public functions fill a container and free an element. Their callers in the module leak nothing.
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
func.func @refill(%cell: memref<!m>, %i: index) attributes {no_inline} {
  %m = func.call @make(%i) : (index) -> !m
  memref.store %m, %cell[] : memref<!m>
  return
}
func.func @replace(%cell: memref<!m>, %i: index) attributes {no_inline} {
  %old = memref.load %cell[] : memref<!m>
  func.call @print_first(%old) : (!m) -> ()
  memref.dealloc %old : !m
  func.call @refill(%cell, %i) : (memref<!m>, index) -> ()
  return
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %cell = memref.alloca() : memref<!m>
  %first = func.call @make(%c1) : (index) -> !m
  memref.store %first, %cell[] : memref<!m>
  func.call @replace(%cell, %c2) : (memref<!m>, index) -> ()
  func.call @refill(%cell, %c3) : (memref<!m>, index) -> ()
  func.call @replace(%cell, %c4) : (memref<!m>, index) -> ()
  return
}
// EXPECT: 1
// EXPECT: 3
