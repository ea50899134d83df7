// RUN:
// RUN: --mlir-print-op-generic
// REFERENCE: same

#same = affine_map<(i, j) -> (i, j)>
#flip = affine_map<(i, j) -> (j, i)>
#km = affine_map<(m, n, k) -> (k, m)>
#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
#row_sum = {indexing_maps = [#same, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]}
!t = tensor<4x4xf32>
!m = memref<4x4xf32>
!row = tensor<4xf32>
!ints = tensor<4x4xi32>

func.func @generic(%t: !t, %m: !m, %row: !row, %s: f32) {
  %0 = linalg.generic #row_sum ins(%t : !t) outs(%row : !row) {
  ^bb0(%x: f32, %sum: f32):
    %next = arith.addf %x, %sum : f32
    linalg.yield %next {note} : f32
  } -> !row
  %1:2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> ()>, #same, #flip], doc = "two fills",
                         iterator_types = ["parallel", "parallel"], library_call = "fills", early}
      ins(%s : f32) outs(%t, %t : !t, !t) attrs = {late} {
  ^bb0(%x: f32, %a: f32, %b: f32):
    %j = linalg.index 1 : index
    linalg.yield %x, %x : f32, f32
  } -> (!t, !t)
  linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} ins(%m : !m) {
  ^bb0(%x: f32):
    vector.print %x : f32
    linalg.yield
  }
  return
}

func.func @map_and_reduce(%t: !t, %m: !m, %row: !row, %ints: !ints, %s: f32) {
  %0 = linalg.map { arith.addf } ins(%t, %t : !t, !t) outs(%t : !t) {note}
  %1 = linalg.map { arith.addi } ins(%ints, %ints : !ints, !ints) outs(%ints : !ints)
  linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%m, %m : !m, !m) outs(%m : !m)
  %2 = linalg.map ins(%t, %t : !t, !t) outs(%t : !t) (%a: f32, %b: f32, %out: f32) {
    %swapped = arith.subf %b, %a : f32
    linalg.yield %swapped : f32
  }
  %3 = linalg.map outs(%t : !t) (%out: f32) { linalg.yield %s : f32 }
  %4 = linalg.reduce { arith.addf } ins(%t : !t) outs(%row : !row) dimensions = [1] {note}
  %5:2 = linalg.reduce ins(%t, %t : !t, !t) outs(%row, %row : !row, !row) dimensions = [0]
      (%a: f32, %b: f32, %c: f32, %d: f32) { linalg.yield %a, %d : f32, f32 }
  return
}

func.func @named(%t: !t, %m: !m, %row: !row, %ints: !ints, %s: f32, %cube: memref<2x3x4xf32>,
                 %turned: memref<3x4x2xf32>) {
  %0 = linalg.transpose ins(%t : !t) outs(%t : !t) permutation = [1, 0] {note}
  linalg.transpose ins(%cube : memref<2x3x4xf32>) outs(%turned : memref<3x4x2xf32>) permutation = [1, 2, 0]
  %1 = linalg.broadcast ins(%row : !row) outs(%t : !t) dimensions = [1]
  %2 = linalg.fill {note} ins(%s : f32) outs(%t : !t) -> !t
  linalg.fill ins(%s : f32) outs(%m : !m) {note}
  linalg.matmul indexing_maps = [#mk, #kn, #mn] {cast = #linalg.type_fn<cast_signed>} ins(%m, %m : !m, !m) outs(%m : !m)
  %3 = linalg.matmul indexing_maps = [#km, #kn, #mn] {cast = #linalg.type_fn<cast_unsigned>}
      ins(%ints, %t : !ints, !t) outs(%t : !t) -> !t
  %4 = linalg.contract indexing_maps = [#mk, #kn, #mn] {note} ins(%t, %t : !t, !t) outs(%t : !t) -> !t
  %5 = linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [#flip, #same]
      ins(%t : !t) outs(%t : !t) -> !t
  %7 = linalg.elementwise kind=#linalg.elementwise_kind<add> indexing_maps = [#same, affine_map<(i, j) -> ()>, #same]
      ins(%t, %s : !t, f32) outs(%t : !t) -> !t
  %6 = linalg.softmax {note} dimension(1) ins(%t : !t) outs(%t : !t) -> !t
  linalg.softmax dimension(0) ins(%m : !m) outs(%m : !m)
  return
}

func.func @packing(%plain: tensor<5x6xf32>, %tiled: tensor<3x2x4x2xf32>, %any: tensor<?x6x?xf32>, %s: f32, %n: index) {
  %0 = linalg.pack %plain padding_value(%s : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1]
      inner_tiles = [4, 2] into %tiled : tensor<5x6xf32> -> tensor<3x2x4x2xf32>
  %1 = linalg.unpack %any inner_dims_pos = [0] inner_tiles = [%n] into %plain : tensor<?x6x?xf32> -> tensor<5x6xf32>
  return
}

!filter = tensor<2x3x3x5xf32>
!spread = tensor<4x4x5x2xf32>
!image = tensor<1x4x4x5xf32>
!tiles = tensor<4x4x1x1x1x5xf32>
!output = tensor<1x2x2x5xf32>

func.func @winograd(%filter: !filter, %spread: !spread, %image: !image, %tiles: !tiles, %output: !output) {
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : !filter) outs(%spread : !spread) -> !spread
  %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%image : !image) outs(%tiles : !tiles) -> !tiles
  %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%tiles : !tiles) outs(%output : !output) -> !output
  return
}
