// It has two operands and yields its first argument first, as a copy does.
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
  %k1 = arith.constant 1 : i32
  %k5 = arith.constant 5 : i32
  %k8 = arith.constant 8 : i32
  %k9 = arith.constant 9 : i32
  %e = tensor.empty() : !t
  %ones = linalg.fill ins(%k1 : i32) outs(%e : !t) -> !t
  %two:2 = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} outs(%ones, %e : !t, !t) {
  ^bb0(%x: i32, %unused: i32):
    linalg.yield %x, %k5 : i32, i32
  } -> (!t, !t)
  %u = tensor.insert %k9 into %two#1[%c0] : !t
  %v = tensor.insert %k8 into %two#1[%c1] : !t
  %u_shown = tensor.cast %u : tensor<4xi32> to tensor<?xi32>
  func.call @show(%u_shown) : (tensor<?xi32>) -> ()
  %v_shown = tensor.cast %v : tensor<4xi32> to tensor<?xi32>
  func.call @show(%v_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 9 5 5 5 5 8 5 5
