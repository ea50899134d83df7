!t = tensor<4xi32>
!d = tensor<?xi32>
#id = affine_map<(i) -> (i)>
#back = affine_map<(i) -> (3 - i)>
func.func private @fib(%n: index, %a: !t, %b: !t) -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  %e = tensor.empty() : !t
  cf.cond_br %done, ^end, ^more
^more:
  %m = arith.subi %n, %c1 : index
  %sum = linalg.add ins(%a, %b : !t, !t) outs(%e : !t) -> !t
  %r:2 = call @fib(%m, %b, %sum) : (index, !t, !t) -> (!t, !t)
  %x = linalg.add ins(%r#0, %a : !t, !t) outs(%e : !t) -> !t
  return %x, %x : !t, !t
^end:
  %y = linalg.mul ins(%b, %b : !t, !t) outs(%e : !t) -> !t
  return %y, %a : !t, !t
}
func.func private @reverse(%a: !t) -> !t attributes {no_inline} {
  %e = tensor.empty() : !t
  %r = linalg.generic {indexing_maps = [#back, #id], iterator_types = ["parallel"]} ins(%a : !t) outs(%e : !t) {
  ^bb0(%x: i32, %unused: i32):
    linalg.yield %x : i32
  } -> !t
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
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %a = tensor.from_elements %k1, %k2, %k3, %k4 : !t
  %r:2 = call @fib(%c2, %a, %a) : (index, !t, !t) -> (!t, !t)
  %u = tensor.insert %k0 into %r#0[%c0] : !t
  %l:2 = scf.for %i = %c0 to %c5 step %c1 iter_args(%p = %r#1, %q = %u) -> (!t, !t) {
    %n = func.call @reverse(%p) : (!t) -> !t
    scf.yield %n, %p : !t, !t
  }
  %first = tensor.cast %l#0 : !t to !d
  %second = tensor.cast %l#1 : !t to !d
  call @show(%first) : (!d) -> ()
  call @show(%second) : (!d) -> ()
  %u_shown = tensor.cast %u : tensor<4xi32> to tensor<?xi32>
  func.call @show(%u_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 152 87 40 11 11 40 87 152 0 40 87 152
