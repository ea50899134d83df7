// RUN: --drop-equivalent-buffer-results
// RUN: --buffer-results-to-out-params="hoist-dynamic-allocs add-result-attr"
// RUN: --buffer-results-to-out-params="hoist-static-allocs hoist-dynamic-allocs modify-public-functions"
// REFERENCE: same
func.func private @declared(memref<4xf32>) -> memref<4xf32>

func.func private @callee(%n: index, %m: memref<4xf32>)
    -> (memref<?xf32> {user.note}, index, memref<4xf32>, memref<4xf32, strided<[?], offset: ?>>) {
  %dynamic = memref.alloc(%n) : memref<?xf32>
  %static = memref.alloc() : memref<4xf32>
  %same = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[?], offset: ?>>
  %twice = arith.addi %n, %n : index
  return %dynamic, %twice, %static, %same : memref<?xf32>, index, memref<4xf32>, memref<4xf32, strided<[?], offset: ?>>
}

func.func @caller(%n: index, %m: memref<4xf32>) -> (memref<4xf32>, f32) {
  %r:4 = func.call @callee(%n, %m)
      : (index, memref<4xf32>) -> (memref<?xf32>, index, memref<4xf32>, memref<4xf32, strided<[?], offset: ?>>)
  %d = func.call @declared(%r#2) : (memref<4xf32>) -> memref<4xf32>
  %v = memref.load %r#3[%r#1] : memref<4xf32, strided<[?], offset: ?>>
  return %m, %v : memref<4xf32>, f32
}
