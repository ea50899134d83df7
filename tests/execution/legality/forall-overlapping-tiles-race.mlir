// Both threads insert the same values in overlapping tiles, so they must not accumulate in the shared output.
// EXPECT: 3
func.func private @usleep(i32) -> i32
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %k0 = arith.constant 0 : i32
  %delay = arith.constant 100000 : i32
  %ones = arith.constant dense<1> : tensor<2xi32>
  %out = tensor.empty() : tensor<3xi32>
  %r = scf.forall (%i) in (2) shared_outs(%shared = %out) -> tensor<3xi32> {
    %e = tensor.empty() : tensor<2xi32>
    %zero = linalg.fill ins(%k0 : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
    %tile = scf.for %k = %c0 to %c3 step %c1 iter_args(%acc = %zero) -> tensor<2xi32> {
      %status = func.call @usleep(%delay) : (i32) -> i32
      %next = linalg.add ins(%acc, %ones : tensor<2xi32>, tensor<2xi32>) outs(%acc : tensor<2xi32>) -> tensor<2xi32>
      scf.yield %next : tensor<2xi32>
    }
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %shared[%i] [2] [1] : tensor<2xi32> into tensor<3xi32>
    }
  }
  %v = tensor.extract %r[%c1] : tensor<3xi32>
  vector.print %v : i32
  return
}
