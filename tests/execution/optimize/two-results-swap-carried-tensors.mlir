!t = tensor<4xi32>
#id = affine_map<(i) -> (i)>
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
  %c3 = arith.constant 3 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %a = tensor.from_elements %k1, %k2, %k3, %k4 : !t
  %b = arith.constant dense<10> : !t
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %a, %q = %b) -> (!t, !t) {
    %e = tensor.empty() : !t
    %two:2 = linalg.generic {indexing_maps = [#id, #id, #id, #id], iterator_types = ["parallel"]} ins(%p, %q : !t, !t) outs(%e, %e : !t, !t) {
    ^bb0(%x: i32, %y: i32, %u: i32, %v: i32):
      %sum = arith.addi %x, %y : i32
      linalg.yield %sum, %x : i32, i32
    } -> (!t, !t)
    scf.yield %two#1, %two#0 : !t, !t
  }
  %first = tensor.insert %k0 into %r#0[%c0] : !t
  %second = tensor.insert %k0 into %r#1[%c1] : !t
  %first_shown = tensor.cast %first : tensor<4xi32> to tensor<?xi32>
  func.call @show(%first_shown) : (tensor<?xi32>) -> ()
  %second_shown = tensor.cast %second : tensor<4xi32> to tensor<?xi32>
  func.call @show(%second_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 0 2 3 4 13 0 19 22
