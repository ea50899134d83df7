// The result is contiguous under every pipeline.
!t = tensor<4xi32>
#id = affine_map<(i) -> (i)>
func.func @column(%x: i32) -> !t attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %all = tensor.generate {
  ^bb0(%i: index):
    %v = arith.index_cast %i : index to i32
    tensor.yield %v : i32
  } : tensor<8xi32>
  %s = tensor.extract_slice %all[1] [4] [2] : tensor<8xi32> to !t
  %e = tensor.empty() : !t
  %copy = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%s : !t) outs(%e : !t) {
  ^bb0(%v: i32, %unused: i32):
    linalg.yield %v : i32
  } -> !t
  %u = tensor.insert %x into %copy[%c0] : !t
  return %u : !t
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
  %k9 = arith.constant 9 : i32
  %r = call @column(%k9) : (i32) -> !t
  %r_shown = tensor.cast %r : tensor<4xi32> to tensor<?xi32>
  func.call @show(%r_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 9 3 5 7
