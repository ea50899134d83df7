// Only @fresh and @relay change: the others would need a copy.
// RUN: --buffer-results-to-out-params=only-without-copies
// REFERENCE: valid
func.func private @relay() -> memref<4xf32> {
  %m = func.call @fresh() : () -> memref<4xf32>
  return %m : memref<4xf32>
}

func.func private @fresh() -> memref<4xf32> {
  %m = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
  return %m : memref<4xf32>
}

func.func private @twice() -> (memref<4xf32>, memref<4xf32>) {
  %m = memref.alloc() : memref<4xf32>
  return %m, %m : memref<4xf32>, memref<4xf32>
}

func.func private @either(%c: i1) -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  %b = func.call @relay() : () -> memref<4xf32>
  cf.cond_br %c, ^first, ^second
^first:
  return %a : memref<4xf32>
^second:
  return %b : memref<4xf32>
}
