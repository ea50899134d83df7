// One parallel insertion replaces a tile whose old contents the next one inserts into another output.
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k7 = arith.constant 7 : i32
  %t = tensor.splat %k1 : tensor<4xi32>
  %u = tensor.splat %k2 : tensor<4xi32>
  %r:2 = scf.forall (%i) in (4) shared_outs(%a = %t, %b = %u) -> (tensor<4xi32>, tensor<4xi32>) {
    %old = tensor.extract_slice %a[%i] [1] [1] : tensor<4xi32> to tensor<1xi32>
    %new = linalg.fill ins(%k7 : i32) outs(%old : tensor<1xi32>) -> tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %a[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
      tensor.parallel_insert_slice %old into %b[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %p1 = tensor.extract %r#0[%c0] : tensor<4xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %r#1[%c0] : tensor<4xi32>
  vector.print %p2 : i32
  return
}
// EXPECT: 7
// EXPECT: 1
