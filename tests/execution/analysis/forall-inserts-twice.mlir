// Each iteration inserts two tiles into one shared output.
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %k8 = arith.constant 8 : i32
  %t = tensor.splat %k1 : tensor<8xi32>
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<8xi32> {
    %j = arith.addi %i, %c4 : index
    %a = tensor.extract_slice %o[%i] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %b = tensor.extract_slice %o[%j] [1] [1] : tensor<8xi32> to tensor<1xi32>
    %x = linalg.fill ins(%k7 : i32) outs(%a : tensor<1xi32>) -> tensor<1xi32>
    %y = linalg.fill ins(%k8 : i32) outs(%b : tensor<1xi32>) -> tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %o[%i] [1] [1] : tensor<1xi32> into tensor<8xi32>
      tensor.parallel_insert_slice %y into %o[%j] [1] [1] : tensor<1xi32> into tensor<8xi32>
    }
  }
  %p1 = tensor.extract %r[%c1] : tensor<8xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %r[%c2] : tensor<8xi32>
  vector.print %p2 : i32
  %p3 = tensor.extract %r[%c5] : tensor<8xi32>
  vector.print %p3 : i32
  return
}
// EXPECT: 7
// EXPECT: 1
// EXPECT: 8
