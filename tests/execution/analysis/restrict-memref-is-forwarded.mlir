// A select, a conditional and a callee forward a memref, whose tensor is then overwritten. Their tensors keep the old values.
!m = memref<4xi32>
!t = tensor<4xi32>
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
func.func private @convert(%m: !m) -> !t attributes {no_inline} {
  %t = bufferization.to_tensor %m restrict : !m to !t
  return %t : !t
}
func.func @run(%c: i1) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %k8 = arith.constant 8 : i32
  %m = func.call @make(%c3) : (index) -> !m
  %other = func.call @make(%c4) : (index) -> !m
  %chosen = arith.select %c, %m, %other : !m
  %yielded = scf.if %c -> !m {
    scf.yield %chosen : !m
  } else {
    scf.yield %other : !m
  }
  %x = bufferization.to_tensor %m restrict writable : !m to !t
  %y = bufferization.to_tensor %yielded restrict : !m to !t
  %z = func.call @convert(%m) : (!m) -> !t
  %values = tensor.splat %k8 : !t
  %new = bufferization.materialize_in_destination %values in %x : (!t, !t) -> !t
  %u = tensor.extract %y[%c0] : !t
  %v = tensor.extract %z[%c0] : !t
  vector.print %u : i32
  vector.print %v : i32
  func.call @print_first(%m) : (!m) -> ()
  return
}
func.func @main() {
  %true = arith.constant true
  func.call @run(%true) : (i1) -> ()
  return
}
// EXPECT: 3
// EXPECT: 3
// EXPECT: 8
