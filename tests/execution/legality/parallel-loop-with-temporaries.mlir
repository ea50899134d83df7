// Each iteration of an scf.forall needs temporaries of its own.
!m = memref<4xi32>
func.func private @usleep(i32) -> i32
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k10000 = arith.constant 10000 : i32
  %o = memref.alloc() : !m
  scf.forall (%i) in (4) {
    %x = arith.index_cast %i : index to i32
    %t = tensor.splat %x : tensor<64xi32>
    %u = tensor.insert %x into %t[%i] : tensor<64xi32>
    scf.for %k = %c0 to %c2 step %c1 {
      %e = tensor.empty() : tensor<64xi32>
      %a = linalg.add ins(%u, %u : tensor<64xi32>, tensor<64xi32>) outs(%e : tensor<64xi32>) -> tensor<64xi32>
      %s = func.call @usleep(%k10000) : (i32) -> i32
      %v = tensor.extract %a[%k] : tensor<64xi32>
      memref.store %v, %o[%i] : !m
    }
  }
  %v = vector.load %o[%c0] : !m, vector<4xi32>
  %s = vector.reduction <add>, %v : vector<4xi32> into i32
  vector.print %s : i32
  return
}
// EXPECT: 12
