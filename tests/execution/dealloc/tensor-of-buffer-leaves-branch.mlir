// A tensor backed by a local buffer is yielded and returned.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @make(%c: i1) -> !t {
  %k1 = arith.constant 1 : i32
  %r = scf.if %c -> !t {
    %m = memref.alloc() : !m
    linalg.fill ins(%k1 : i32) outs(%m : !m)
    %t = bufferization.to_tensor %m restrict writable : !m to !t
    scf.yield %t : !t
  } else {
    %t = arith.constant dense<2> : !t
    scf.yield %t : !t
  }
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
  %true = arith.constant true
  %false = arith.constant false
  %a = call @make(%true) : (i1) -> !t
  %b = call @make(%false) : (i1) -> !t
  %s = linalg.add ins(%a, %b : !t, !t) outs(%a : !t) -> !t
  %s_shown = tensor.cast %s : tensor<4xi32> to tensor<?xi32>
  func.call @show(%s_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 3 3 3 3
