// One branch materializes into a new tensor and yields it beside a constant; MLIR rejects this.
func.func @pick(%fresh: i1) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %t = arith.constant dense<5> : tensor<2xi32>
  %r = scf.if %fresh -> tensor<2xi32> {
    %e = tensor.empty() : tensor<2xi32>
    %ones = tensor.splat %k1 : tensor<2xi32>
    %m = bufferization.materialize_in_destination %ones in %e : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
    scf.yield %m : tensor<2xi32>
  } else {
    scf.yield %t : tensor<2xi32>
  }
  %p1 = tensor.extract %r[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  return
}
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  func.call @pick(%true) : (i1) -> ()
  func.call @pick(%false) : (i1) -> ()
  return
}
// EXPECT: 1
// EXPECT: 5
