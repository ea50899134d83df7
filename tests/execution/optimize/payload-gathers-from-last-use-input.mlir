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
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %a = tensor.from_elements %k3, %k2, %k1, %k0 : !t
  %e = tensor.empty() : !t
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%a : !t) outs(%e : !t) {
  ^bb0(%x: i32, %u: i32):
    %i = arith.index_cast %x : i32 to index
    %y = tensor.extract %a[%i] : !t
    linalg.yield %y : i32
  } -> !t
  %r_shown = tensor.cast %r : tensor<4xi32> to tensor<?xi32>
  func.call @show(%r_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 0 1 2 3
