// One op has two results: an unused one in the carried tensor, and the one that is yielded.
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
  %start = arith.constant dense<[1, 2, 3, 4]> : !t
  %r = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %start) -> !t {
    %e = tensor.empty() : !t
    %two:2 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} outs(%old, %e : !t, !t) {
    ^bb0(%x: i32, %unused: i32):
      %y = arith.addi %x, %x : i32
      linalg.yield %k0, %y : i32, i32
    } -> (!t, !t)
    scf.yield %two#1 : !t
  }
  %r_shown = tensor.cast %r : tensor<4xi32> to tensor<?xi32>
  func.call @show(%r_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 8 16 24 32
