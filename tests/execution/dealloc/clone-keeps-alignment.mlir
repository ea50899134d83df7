// A function returns a clone of an over-aligned buffer that it has stored, or that is a global.
!m = memref<4xi32>
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
memref.global "private" @data : !m = dense<3> {alignment = 4096}
func.func @get_stored() -> !m attributes {no_inline} {
  %k1 = arith.constant 1 : i32
  %cell = memref.alloca() : memref<!m>
  %m = memref.alloc() {alignment = 4096} : !m
  linalg.fill ins(%k1 : i32) outs(%m : !m)
  memref.store %m, %cell[] : memref<!m>
  %l = memref.load %cell[] : memref<!m>
  func.call @print_first(%l) : (!m) -> ()
  return %m : !m
}
func.func @choose(%c: i1) -> !m attributes {no_inline} {
  %k1 = arith.constant 1 : i32
  %m = memref.alloc() {alignment = 4096} : !m
  linalg.fill ins(%k1 : i32) outs(%m : !m)
  %g = memref.get_global @data : !m
  %r = arith.select %c, %m, %g : !m
  return %r : !m
}
func.func private @print_misalignment(%m: !m) {
  %c4096 = arith.constant 4096 : index
  %p = memref.extract_aligned_pointer_as_index %m : !m -> index
  %r = arith.remui %p, %c4096 : index
  vector.print %r : index
  return
}
func.func @main() {
  %false = arith.constant false
  %a = func.call @get_stored() : () -> !m
  func.call @print_misalignment(%a) : (!m) -> ()
  %b = func.call @choose(%false) : (i1) -> !m
  func.call @print_misalignment(%b) : (!m) -> ()
  return
}
// EXPECT: 1
// EXPECT: 0
// EXPECT: 0
