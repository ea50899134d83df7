!d = tensor<?xi32>
func.func @run(%n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k2 = arith.constant 2 : i32
  %k9 = arith.constant 9 : i32
  %e = tensor.empty(%c1) : !d
  %start = linalg.fill ins(%k2 : i32) outs(%e : !d) -> !d
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> !d {
    %size = arith.addi %i, %c2 : index
    %more = tensor.empty(%size) : !d
    %f = linalg.fill ins(%k2 : i32) outs(%more : !d) -> !d
    scf.yield %f : !d
  }
  %u = tensor.insert %k9 into %r[%c0] : !d
  %v = linalg.add ins(%r, %u : !d, !d) outs(%r : !d) -> !d
  func.call @show(%v) : (!d) -> ()
  func.call @show(%r) : (!d) -> ()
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
  %c2 = arith.constant 2 : index
  call @run(%c0) : (index) -> ()
  call @run(%c2) : (index) -> ()
  return
}
// EXPECT: 11 2 11 4 4 2 2 2
