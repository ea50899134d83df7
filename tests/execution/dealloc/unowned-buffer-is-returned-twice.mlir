// A function returns a stored buffer twice, and with a view of it. The caller frees each clone once.
!m = memref<4xi32>
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
!half = memref<2xi32, strided<[1], offset: 2>>
func.func private @twice(%x: i32) -> (!m, !m, !half) attributes {no_inline} {
  %cell = memref.alloca() : memref<!m>
  %m = memref.alloc() : !m
  memref.store %m, %cell[] : memref<!m>
  %loaded = memref.load %cell[] : memref<!m>
  linalg.fill ins(%x : i32) outs(%loaded : !m)
  %half = memref.subview %m[2] [2] [1] : !m to !half
  return %m, %m, %half : !m, !m, !half
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k5 = arith.constant 5 : i32
  %a, %b, %half = func.call @twice(%k1) : (i32) -> (!m, !m, !half)
  memref.store %k5, %a[%c0] : !m
  func.call @print_first(%b) : (!m) -> ()
  %v = memref.load %half[%c0] : !half
  vector.print %v : i32
  return
}
// EXPECT: 5
// EXPECT: 1
