// One callee stores into a global and into a local container. The program frees the global's element.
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
memref.global "private" @published : memref<!m> = uninitialized
func.func private @put(%cell: memref<!m>, %m: !m) attributes {no_inline} {
  memref.store %m, %cell[] : memref<!m>
  return
}
func.func private @refill(%cell: memref<!m>, %i: index) attributes {no_inline} {
  %m = func.call @make(%i) : (index) -> !m
  func.call @put(%cell, %m) : (memref<!m>, !m) -> ()
  return
}
func.func private @free_published() attributes {no_inline} {
  %global = memref.get_global @published : memref<!m>
  %m = memref.load %global[] : memref<!m>
  func.call @print_first(%m) : (!m) -> ()
  memref.dealloc %m : !m
  return
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %global = memref.get_global @published : memref<!m>
  %local = memref.alloca() : memref<!m>
  func.call @refill(%global, %c1) : (memref<!m>, index) -> ()
  func.call @refill(%local, %c2) : (memref<!m>, index) -> ()
  func.call @free_published() : () -> ()
  %second = memref.load %local[] : memref<!m>
  func.call @refill(%local, %c3) : (memref<!m>, index) -> ()
  func.call @put(%global, %second) : (memref<!m>, !m) -> ()
  func.call @free_published() : () -> ()
  %third = memref.load %local[] : memref<!m>
  func.call @print_first(%third) : (!m) -> ()
  return
}
// EXPECT: 1
// EXPECT: 2
// EXPECT: 3
