// Overlapping tiles stay private to their threads after eliminate-empty-tensors.
// FIRST: --eliminate-empty-tensors
func.func private @usleep(i32) -> i32
func.func @main() {
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k40000 = arith.constant 40000 : i32
  %ones = arith.constant dense<1> : tensor<2xi32>
  %out = tensor.empty() : tensor<3xi32>
  %r = scf.forall (%i) in (2) shared_outs(%shared = %out) -> tensor<3xi32> {
    %e = tensor.empty() : tensor<2xi32>
    %zero = linalg.fill ins(%k0 : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
    %s = func.call @usleep(%k40000) : (i32) -> i32
    %a = linalg.add ins(%zero, %ones : tensor<2xi32>, tensor<2xi32>) outs(%zero : tensor<2xi32>) -> tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %shared[%i] [2] [1] : tensor<2xi32> into tensor<3xi32>
    }
  }
  %v = tensor.extract %r[%c1] : tensor<3xi32>
  vector.print %v : i32
  return
}
// EXPECT: 1
