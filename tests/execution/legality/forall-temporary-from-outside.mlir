// All threads fill one empty tensor that is defined outside the loop.
!t = tensor<4xi32>
func.func private @usleep(i32) -> i32
func.func @main() {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %k20000 = arith.constant 20000 : i32
  %out = tensor.empty() : !t
  %e = tensor.empty() : tensor<2xi32>
  %r = scf.forall (%i) in (4) shared_outs(%shared = %out) -> !t {
    %x = arith.index_cast %i : index to i32
    %f = linalg.fill ins(%x : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
    %g = linalg.add ins(%f, %f : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
    %s = func.call @usleep(%k20000) : (i32) -> i32
    %p = tensor.extract_slice %g[1] [1] [1] : tensor<2xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %p into %shared[%i] [1] [1] : tensor<1xi32> into !t
    }
  }
  %v = vector.transfer_read %r[%c0], %k0 : !t, vector<4xi32>
  %s = vector.reduction <add>, %v : vector<4xi32> into i32
  vector.print %s : i32
  return
}
// EXPECT: 12
