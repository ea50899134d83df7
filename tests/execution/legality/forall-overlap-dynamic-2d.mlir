// Tiles with a dynamic size overlap in one dimension. Each thread accumulates the same values.
func.func private @usleep(i32) -> i32
func.func @run(%n: index) -> i32 attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k30000 = arith.constant 30000 : i32
  %out = tensor.empty() : tensor<2x4xi32>
  %r = scf.forall (%i, %j) in (2, 2) shared_outs(%shared = %out) -> tensor<2x4xi32> {
    %e = tensor.empty(%n) : tensor<?xi32>
    %zero = linalg.fill ins(%k0 : i32) outs(%e : tensor<?xi32>) -> tensor<?xi32>
    %ones = tensor.splat %k1[%n] : tensor<?xi32>
    %s = func.call @usleep(%k30000) : (i32) -> i32
    %a = linalg.add ins(%zero, %ones : tensor<?xi32>, tensor<?xi32>) outs(%zero : tensor<?xi32>) -> tensor<?xi32>
    %s2 = func.call @usleep(%k30000) : (i32) -> i32
    %b = linalg.add ins(%a, %ones : tensor<?xi32>, tensor<?xi32>) outs(%a : tensor<?xi32>) -> tensor<?xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %b into %shared[%i, %j] [1, %n] [1, 1] : tensor<?xi32> into tensor<2x4xi32>
    }
  }
  %v = tensor.extract %r[%c1, %c1] : tensor<2x4xi32>
  return %v : i32
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %v = func.call @run(%c3) : (index) -> i32
  vector.print %v : i32
  return
}
// EXPECT: 2
