!m = memref<4xi32>
func.func private @make(%x: i32) -> !m {
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func private @same(%m: !m) -> !m {
  return %m : !m
}
func.func @apply(%f: (i32) -> !m, %g: (!m) -> !m) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %k4 = arith.constant 4 : i32
  %a = call_indirect %f(%k4) : (i32) -> !m
  %b = call_indirect %g(%a) : (!m) -> !m
  %x = memref.load %b[%c1] : !m
  vector.print %x : i32
  return
}
func.func @main() {
  %f = func.constant @make : (i32) -> !m
  %g = func.constant @same : (!m) -> !m
  call @apply(%f, %g) : ((i32) -> !m, (!m) -> !m) -> ()
  return
}
// EXPECT: 4
