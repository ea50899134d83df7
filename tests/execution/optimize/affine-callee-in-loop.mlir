!t = tensor<4xi32>
func.func private @prefix(%t: !t, %n: index) -> !t {
  %r = affine.for %i = 1 to %n iter_args(%a = %t) -> !t {
    %before = affine.apply affine_map<(i) -> (i - 1)>(%i)
    %x = tensor.extract %a[%before] : !t
    %y = tensor.extract %t[%i] : !t
    %s = arith.addi %x, %y : i32
    %u = tensor.insert %s into %a[%i] : !t
    affine.yield %u : !t
  }
  return %r : !t
}
func.func private @wrap(%t: !t, %n: index) -> !t {
  %r = call @prefix(%t, %n) : (!t, index) -> !t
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
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %t = arith.constant dense<1> : !t
  %r = scf.for %n = %c0 to %c5 step %c1 iter_args(%a = %t) -> !t {
    %b = func.call @wrap(%a, %n) : (!t, index) -> !t
    scf.yield %b : !t
  }
  %r_shown = tensor.cast %r : tensor<4xi32> to tensor<?xi32>
  func.call @show(%r_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 1 4 8 9
