!d = tensor<?xi32>
func.func @run(%low: index, %n: index, %high: index) attributes {no_inline} {
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %e = tensor.empty(%n) : !d
  %f = linalg.fill ins(%k1 : i32) outs(%e : !d) -> !d
  %p = tensor.pad %f low[%low] high[%high] {
  ^bb0(%i: index):
    tensor.yield %k7 : i32
  } : !d to !d
  %two = linalg.add ins(%f, %f : !d, !d) outs(%e : !d) -> !d
  %c = tensor.concat dim(0) %two, %p, %two, %f : (!d, !d, !d, !d) -> !d
  func.call @show(%c) : (!d) -> ()
  return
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
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  call @run(%c0, %c0, %c0) : (index, index, index) -> ()
  call @run(%c1, %c0, %c1) : (index, index, index) -> ()
  call @run(%c0, %c1, %c2) : (index, index, index) -> ()
  return
}
// EXPECT: 7 7 2 1 7 7 2 1
