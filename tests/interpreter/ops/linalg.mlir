// Structured ops whose results depend on the order of their iterations. mlir-runner gives the expected output.
!square = memref<4x4xf32>
#identity = affine_map<(i, j) -> (i, j)>

func.func @print_and_reset(%m: !square) {
  affine.for %i = 0 to 4 {
    %row = affine.vector_load %m[%i, 0] : !square, vector<4xf32>
    %bits = arith.bitcast %row : vector<4xf32> to vector<4xi32>
    vector.print %bits : vector<4xi32>
  }
  %low = arith.constant -1.0 : f64
  %high = arith.constant 3.0 : f64
  %seed = arith.constant 12345 : i32
  linalg.fill_rng_2d ins(%low, %high, %seed : f64, f64, i32) outs(%m : !square)
  return
}

func.func @main() {
  %m = memref.alloca() : !square
  %half = arith.constant 0.5 : f32
  linalg.fill ins(%half : f32) outs(%m : !square)
  func.call @print_and_reset(%m) : (!square) -> ()

  linalg.matmul ins(%m, %m : !square, !square) outs(%m : !square)
  func.call @print_and_reset(%m) : (!square) -> ()
  linalg.transpose ins(%m : !square) outs(%m : !square) permutation = [1, 0]
  func.call @print_and_reset(%m) : (!square) -> ()

  %filter = memref.subview %m[2, 2] [2, 2] [1, 1] : !square to memref<2x2xf32, strided<[4, 1], offset: 10>>
  %output = memref.subview %m[0, 1] [3, 3] [1, 1] : !square to memref<3x3xf32, strided<[4, 1], offset: 1>>
  linalg.conv_2d ins(%m, %filter : !square, memref<2x2xf32, strided<[4, 1], offset: 10>>)
      outs(%output : memref<3x3xf32, strided<[4, 1], offset: 1>>)
  func.call @print_and_reset(%m) : (!square) -> ()

  %column = memref.subview %m[0, 2] [4, 1] [1, 1] : !square to memref<4xf32, strided<[4], offset: 2>>
  linalg.reduce { arith.subf } ins(%m : !square) outs(%column : memref<4xf32, strided<[4], offset: 2>>) dimensions = [0]
  func.call @print_and_reset(%m) : (!square) -> ()
  linalg.broadcast ins(%column : memref<4xf32, strided<[4], offset: 2>>) outs(%m : !square) dimensions = [0]
  linalg.map { math.exp } ins(%m : !square) outs(%m : !square)
  func.call @print_and_reset(%m) : (!square) -> ()

  // A reversed map, one that is not linear, a captured value and a loop index.
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (3 - i, j)>, affine_map<(i, j) -> ((i + j) mod 4, j floordiv 2)>,
                                   #identity],
                  iterator_types = ["parallel", "parallel"]} ins(%m, %m : !square, !square) outs(%m : !square) {
  ^bb0(%a: f32, %b: f32, %old: f32):
    %j = linalg.index 1 : index
    %integer = arith.index_cast %j : index to i32
    %float = arith.sitofp %integer : i32 to f32
    %sum = math.fma %a, %half, %float : f32
    %quotient = arith.divf %sum, %b : f32
    linalg.yield %quotient : f32
  }
  func.call @print_and_reset(%m) : (!square) -> ()

  // A body that reads memory.
  linalg.generic {indexing_maps = [#identity], iterator_types = ["parallel", "parallel"]} outs(%m : !square) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %mirrored = memref.load %m[%j, %i] : !square
    %sum = arith.addf %old, %mirrored : f32
    linalg.yield %sum : f32
  }
  func.call @print_and_reset(%m) : (!square) -> ()
  return
}
