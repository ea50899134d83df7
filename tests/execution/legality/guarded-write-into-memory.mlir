// A write into a writable tensor is guarded, by a branch and by a loop with no iteration.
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
func.func @run(%m: !m, %c: i1, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k8 = arith.constant 8 : i32
  %k9 = arith.constant 9 : i32
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %e = tensor.empty() : tensor<2xi32>
  %f = linalg.fill ins(%k9 : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %x = tensor.extract %f[%c0] : tensor<2xi32>
  vector.print %x : i32
  %e2 = tensor.empty() : !t
  %g = linalg.fill ins(%k8 : i32) outs(%e2 : !t) -> !t
  %r = scf.if %c -> !t {
    %u = tensor.insert_slice %f into %t[0] [2] [1] : tensor<2xi32> into !t
    scf.yield %u : !t
  } else {
    scf.yield %t : !t
  }
  %w = tensor.extract %r[%c0] : !t
  vector.print %w : i32
  scf.for %i = %c0 to %n step %c1 {
    bufferization.materialize_in_destination %g in restrict writable %m : (!t, !m) -> ()
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %false = arith.constant false
  %m = func.call @make(%c4) : (index) -> !m
  func.call @run(%m, %false, %c0) : (!m, i1, index) -> ()
  func.call @print_first(%m) : (!m) -> ()
  return
}
// EXPECT: 9
// EXPECT: 4
// EXPECT: 4
