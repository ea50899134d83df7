// RUN: --split-input-file --buffer-results-to-out-params=modify-public-functions
func.func @strided(%m: memref<4xf32, strided<[2]>>) -> memref<4xf32, strided<[2]>> {
  return %m : memref<4xf32, strided<[2]>>
}

// -----

func.func @sized_inside(%n: index) -> memref<?xf32> {
  %twice = arith.addi %n, %n : index
  %m = memref.alloc(%twice) : memref<?xf32>
  return %m : memref<?xf32>
}

func.func @caller(%n: index) {
  %m = func.call @sized_inside(%n) : (index) -> memref<?xf32>
  return
}
