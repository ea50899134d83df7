// RUN: --split-input-file
// Each case is invalid.
func.func @f(%row: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["window"]} outs(%row : memref<4xf32>) {
    ^bb0(%x: f32): linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%row: memref<4xf32>) {
  linalg.generic {indexing_maps = [], iterator_types = ["parallel"]} outs(%row : memref<4xf32>) {
    ^bb0(%x: f32): linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%m : memref<4x6xf32>) {
    ^bb0(%x: f32): linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%row: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i)[k] -> (i + k)>], iterator_types = ["parallel"]} outs(%row : memref<4xf32>) {
    ^bb0(%x: f32): linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%row: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (0)>], iterator_types = ["parallel"]} outs(%row : memref<4xf32>) {
    ^bb0(%x: f32): linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%v: tensor<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%v : tensor<4xf32>) {
    ^bb0(%x: f32): linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%row: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%row : memref<4xf32>) outs(%row : memref<4xf32>) {
    ^bb0(%x: f32): linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%row: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%row : memref<4xf32>) outs(%row : memref<4xf32>) {
    ^bb0(%x: f32): linalg.yield %x : f32
  }
  return
}
// -----
func.func @f(%row: memref<4xf32>, %n: index) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%row : memref<4xf32>) {
    ^bb0(%x: f32): linalg.yield %n : index
  }
  return
}
// -----
func.func @f(%row: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%row : memref<4xf32>) {
    ^bb0(%x: f32): %j = linalg.index 1 : index linalg.yield %x : f32
  }
  return
}
// -----
func.func @f() {
  %0 = linalg.index 0 : index
  return
}
// -----
func.func @f(%d: tensor<?xf32>, %v: tensor<4xf32>) {
  %0 = linalg.map { arith.negf } ins(%d : tensor<?xf32>) outs(%v : tensor<4xf32>)
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>) {
  %0 = linalg.reduce { arith.addf } ins(%t : tensor<4x6xf32>) outs(%v : tensor<4xf32>) dimensions = [0]
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  %0 = linalg.transpose ins(%t : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) permutation = [1, 1]
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>) {
  %0 = linalg.transpose ins(%t : tensor<4x6xf32>) outs(%t : tensor<4x6xf32>) permutation = [1, 0]
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>) {
  %0 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%t : tensor<4x6xf32>) dimensions = [2]
  return
}
// -----
func.func @f(%v: tensor<4xf32>, %row: memref<4xf32>) {
  linalg.copy ins(%v : tensor<4xf32>) outs(%row : memref<4xf32>)
  return
}
// -----
func.func @f(%v: tensor<4xf32>, %u: tensor<*xf32>) {
  %0 = linalg.copy ins(%u : tensor<*xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}
// -----
func.func @f(%row: memref<4xf32>) {
  linalg.fill ins(%row : memref<4xf32>) outs(%row : memref<4xf32>)
  return
}
// -----
func.func @f(%row: memref<4xf32>, %i: i32) {
  linalg.fill ins(%i : i32) outs(%row : memref<4xf32>)
  return
}
// -----
func.func @f(%ints: tensor<4xi32>) {
  %0 = linalg.exp ins(%ints : tensor<4xi32>) outs(%ints : tensor<4xi32>) -> tensor<4xi32>
  return
}
// -----
func.func @f(%v: tensor<4xf32>) {
  %0 = linalg.add ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  linalg.matmul ins(%m, %m : memref<4x6xf32>, memref<4x6xf32>) outs(%m : memref<4x6xf32>)
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  linalg.contract ins(%m, %m : memref<4x6xf32>, memref<4x6xf32>) outs(%m : memref<4x6xf32>)
  return
}
// -----
func.func @f(%m: memref<4x6xf32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>} ins(%m, %m : memref<4x6xf32>, memref<4x6xf32>) outs(%m : memref<4x6xf32>)
  return
}
// -----
func.func @f(%v: tensor<4xf32>) {
  %0 = linalg.softmax dimension(1) ins(%v : tensor<4xf32>) outs(%v : tensor<4xf32>) -> tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>) {
  %0 = linalg.pack %v inner_dims_pos = [0] inner_tiles = [6] into %t : tensor<4xf32> -> tensor<4x6xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>) {
  %0 = linalg.unpack %t inner_dims_pos = [0] inner_tiles = [0] into %v : tensor<4x6xf32> -> tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %v: tensor<4xf32>) {
  %0 = linalg.unpack %t inner_dims_pos = [0] inner_tiles = [6] into %v : tensor<4x6xf32> -> tensor<4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x6xf32>, %d: tensor<?xf32>) {
  %0 = linalg.unpack %t inner_dims_pos = [1] inner_tiles = [6] into %d : tensor<4x6xf32> -> tensor<?xf32>
  return
}
