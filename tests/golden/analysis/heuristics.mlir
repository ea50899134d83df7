// Each order puts the copies where MLIR's does.
// RUN: --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops test-analysis-only"
// RUN: --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops test-analysis-only analysis-heuristic=top-down"
// RUN: --one-shot-bufferize="bufferize-function-boundaries allow-return-allocs-from-loops test-analysis-only analysis-heuristic=bottom-up-from-terminators"
// REFERENCE: same
func.func @shared_empty(%t: tensor<8xf32>, %x: f32, %n: index) -> (tensor<8xf32>, f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r:2 = scf.for %i = %c0 to %n step %c4 iter_args(%a = %t, %sum = %x) -> (tensor<8xf32>, f32) {
    %s = tensor.extract_slice %a[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %kept = tensor.insert %x into %s[%c0] : tensor<4xf32>
    %u = tensor.insert_slice %kept into %a[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    %other = linalg.fill ins(%sum : f32) outs(%s : tensor<4xf32>) -> tensor<4xf32>
    %v = tensor.extract %other[%c0] : tensor<4xf32>
    scf.yield %u, %v : tensor<8xf32>, f32
  }
  return %r#0, %r#1 : tensor<8xf32>, f32
}
func.func @parallel(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %e = tensor.empty() : tensor<1xf32>
  %r = scf.forall (%i) in (8) shared_outs(%o = %t) -> tensor<8xf32> {
    %f = linalg.fill ins(%x : f32) outs(%e : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %f into %o[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}
func.func private @reads(tensor<8xf32> {bufferization.access = "read"})
func.func private @anything(tensor<8xf32>) -> tensor<8xf32>
func.func @calls(%t: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  func.call @reads(%t) : (tensor<8xf32>) -> ()
  %r = func.call @anything(%t) : (tensor<8xf32>) -> tensor<8xf32>
  return %t, %r : tensor<8xf32>, tensor<8xf32>
}
