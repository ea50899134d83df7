!d = tensor<?xi32>
func.func @shift(%n: index, %o: index) {
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %k5 = arith.constant 5 : i32
  %k6 = arith.constant 6 : i32
  %all = tensor.from_elements %k1, %k2, %k3, %k4, %k5, %k6 : tensor<6xi32>
  %s = tensor.extract_slice %all[0] [%n] [1] : tensor<6xi32> to !d
  %e = tensor.empty(%n) : !d
  %d = linalg.add ins(%s, %s : !d, !d) outs(%e : !d) -> !d
  %r = tensor.insert_slice %d into %all[%o] [%n] [1] : !d into tensor<6xi32>
  %q = tensor.insert_slice %d into %r[%c2] [%n] [1] : !d into tensor<6xi32>
  %q_shown = tensor.cast %q : tensor<6xi32> to tensor<?xi32>
  func.call @show(%q_shown) : (tensor<?xi32>) -> ()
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
  %c3 = arith.constant 3 : index
  call @shift(%c3, %c1) : (index, index) -> ()
  call @shift(%c0, %c1) : (index, index) -> ()
  return
}
// EXPECT: 1 2 2 4 6 6 1 2 3 4 5 6
