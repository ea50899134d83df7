!t = tensor<4xi32>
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
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %t = tensor.from_elements %k1, %k2, %k3, %k4 : !t
  %r:2 = scf.forall (%i) in (4) shared_outs(%p = %t, %q = %t) -> (!t, !t) {
    %old = tensor.extract_slice %p[%i] [1] [1] : !t to tensor<1xi32>
    %e = tensor.empty() : tensor<1xi32>
    %twice = linalg.add ins(%old, %old : tensor<1xi32>, tensor<1xi32>) outs(%e : tensor<1xi32>) -> tensor<1xi32>
    %product = linalg.mul ins(%twice, %old : tensor<1xi32>, tensor<1xi32>) outs(%e : tensor<1xi32>) -> tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %twice into %p[%i] [1] [1] : tensor<1xi32> into !t
      tensor.parallel_insert_slice %product into %q[%i] [1] [1] : tensor<1xi32> into !t
    }
  }
  %all = tensor.concat dim(0) %r#0, %r#1, %t : (!t, !t, !t) -> tensor<12xi32>
  %all_shown = tensor.cast %all : tensor<12xi32> to tensor<?xi32>
  func.call @show(%all_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 2 4 6 8 2 8 18 32 1 2 3 4
