// A shared output is used as scratch space and never inserted into, so it comes out unchanged.
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %t = tensor.splat %k1 : tensor<4xi32>
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<4xi32> {
    %s = tensor.extract_slice %o[%i] [1] [1] : tensor<4xi32> to tensor<1xi32>
    %f = linalg.fill ins(%k7 : i32) outs(%s : tensor<1xi32>) -> tensor<1xi32>
    %p1 = tensor.extract %f[%c0] : tensor<1xi32>
    vector.print %p1 : i32
    scf.forall.in_parallel {
    }
  }
  %p2 = tensor.extract %r[%c0] : tensor<4xi32>
  vector.print %p2 : i32
  return
}
// EXPECT: 7
// EXPECT: 7
// EXPECT: 1
