// Each function is optimized into another layout than `upstream` gives its result.
!t = tensor<4xi32>
!d = tensor<?xi32>
func.func @slice_of_updated_copy(%x: i32) -> tensor<2xi32> attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %k5 = arith.constant 5 : i32
  %k6 = arith.constant 6 : i32
  %all = tensor.from_elements %k0, %k1, %k2, %k3, %k4, %k5, %k6, %x : tensor<8xi32>
  %s = tensor.extract_slice %all[1] [4] [2] : tensor<8xi32> to !t
  %e = tensor.empty() : !t
  %copy = linalg.map ins(%s : !t) outs(%e : !t) (%v: i32, %unused: i32) {
    linalg.yield %v : i32
  }
  %u = tensor.insert %x into %copy[%c1] : !t
  %r = tensor.extract_slice %u[1] [2] [1] : !t to tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @read_after_update(%x: i32, %n: index) -> (!d, i32) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %all = tensor.from_elements %k0, %k1, %k2, %x : !t
  %s = tensor.extract_slice %all[1] [%n] [1] : !t to !d
  %u = tensor.insert %x into %s[%c0] : !d
  %old = tensor.extract %s[%c0] : !d
  return %u, %old : !d, i32
}
func.func @filled_part_of_constant(%x: i32) -> tensor<2xi32> attributes {no_inline} {
  %c2 = arith.constant 2 : index
  %ones = arith.constant dense<1> : !t
  %u = tensor.insert %x into %ones[%c2] : !t
  %s = tensor.extract_slice %u[2] [2] [1] : !t to tensor<2xi32>
  %r = linalg.add ins(%s, %s : tensor<2xi32>, tensor<2xi32>) outs(%s : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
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
  %c2 = arith.constant 2 : index
  %k9 = arith.constant 9 : i32
  %a = call @slice_of_updated_copy(%k9) : (i32) -> tensor<2xi32>
  %b:2 = call @read_after_update(%k9, %c2) : (i32, index) -> (!d, i32)
  %c = call @filled_part_of_constant(%k9) : (i32) -> tensor<2xi32>
  %a_shown = tensor.cast %a : tensor<2xi32> to tensor<?xi32>
  func.call @show(%a_shown) : (tensor<?xi32>) -> ()
  call @show(%b#0) : (!d) -> ()
  vector.print %b#1 : i32
  %c_shown = tensor.cast %c : tensor<2xi32> to tensor<?xi32>
  func.call @show(%c_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 9 5 9 2 1 18 2
