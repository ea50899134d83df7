// The callee stays a call, and the loop still needs only two buffers.
// AT-MOST: default allocs=3
// AT-MOST: compact allocs=3
!t = tensor<4xi32>
#id = affine_map<(i) -> (i)>
#back = affine_map<(i) -> (3 - i)>
func.func private @step(%a: !t) -> !t attributes {no_inline} {
  %k1 = arith.constant 1 : i32
  %e = tensor.empty() : !t
  %r = linalg.generic {indexing_maps = [#back, #id], iterator_types = ["parallel"]} ins(%a : !t) outs(%e : !t) {
  ^bb0(%x: i32, %unused: i32):
    %y = arith.addi %x, %k1 : i32
    linalg.yield %y : i32
  } -> !t
  return %r : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c11 = arith.constant 11 : index
  %start = arith.constant dense<[10, 20, 30, 40]> : !t
  %r = scf.for %i = %c0 to %c11 step %c1 iter_args(%old = %start) -> !t {
    %new = func.call @step(%old) : (!t) -> !t
    scf.yield %new : !t
  }
  %x = tensor.extract %r[%c0] : !t
  vector.print %x : i32
  return
}
// EXPECT: 51
