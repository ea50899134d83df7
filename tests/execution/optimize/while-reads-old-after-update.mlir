!t = tensor<4xi32>
func.func @run(%n: index) attributes {no_inline} {
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %k9 = arith.constant 9 : i32
  %t = tensor.from_elements %k1, %k2, %k3, %k4 : !t
  %r = scf.while (%old = %t) : (!t) -> !t {
    %u = tensor.insert %k9 into %old[%c3] : !t
    %x = tensor.extract %old[%n] : !t
    %go = arith.cmpi slt, %x, %k4 : i32
    scf.condition(%go) %u : !t
  } do {
  ^bb0(%a: !t):
    %e = tensor.empty() : !t
    %s = linalg.add ins(%a, %t : !t, !t) outs(%e : !t) -> !t
    scf.yield %s : !t
  }
  %r_shown = tensor.cast %r : tensor<4xi32> to tensor<?xi32>
  func.call @show(%r_shown) : (tensor<?xi32>) -> ()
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
  %c3 = arith.constant 3 : index
  call @run(%c0) : (index) -> ()
  call @run(%c3) : (index) -> ()
  return
}
// EXPECT: 4 8 12 9 1 2 3 9
