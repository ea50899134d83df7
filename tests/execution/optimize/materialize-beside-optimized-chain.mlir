!t = tensor<4xi32>
!m = memref<4xi32>
func.func @into(%a: !t, %out: !t, %m: !m) -> !t {
  %k1 = arith.constant 1 : i32
  %e = tensor.empty() : !t
  %f = linalg.fill ins(%k1 : i32) outs(%e : !t) -> !t
  %s = linalg.add ins(%out, %f : !t, !t) outs(%e : !t) -> !t
  %d = linalg.mul ins(%s, %a : !t, !t) outs(%e : !t) -> !t
  %r = bufferization.materialize_in_destination %d in %out : (!t, !t) -> !t
  %g = bufferization.materialize_in_destination %a in %f : (!t, !t) -> !t
  %z = linalg.add ins(%g, %s : !t, !t) outs(%e : !t) -> !t
  bufferization.materialize_in_destination %z in writable %m : (!t, !m) -> ()
  return %r : !t
}
func.func private @show(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    vector.print %x : i32
  }
  return
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %a = tensor.from_elements %k1, %k2, %k3, %k4 : !t
  %m = memref.alloc() : !m
  %r = call @into(%a, %a, %m) : (!t, !t, !m) -> !t
  %r_shown = tensor.cast %r : tensor<4xi32> to tensor<?xi32>
  func.call @show(%r_shown) : (tensor<?xi32>) -> ()
  %x = memref.load %m[%c3] : !m
  vector.print %x : i32
  return
}
// EXPECT: 2 6 12 20 9
