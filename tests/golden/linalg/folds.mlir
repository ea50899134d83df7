// RUN: --canonicalize
// REFERENCE: valid

#same = affine_map<(i, j) -> (i, j)>
#copy = {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
#flip = {indexing_maps = [affine_map<(i, j) -> (j, i)>, #same], iterator_types = ["parallel", "parallel"]}
!t = tensor<4x4xf32>
!any = tensor<?x?xf32>
!m = memref<4x4xf32>

// The transpose and the copy that was asked for by name stay.
func.func @tensor_copies(%a: !t, %b: !t) -> (!t, !t, !t, !t, !t) {
  %0 = linalg.generic #copy ins(%a : !t) outs(%b : !t) { ^bb0(%x: f32, %y: f32): linalg.yield %x : f32 } -> !t
  %1 = linalg.transpose ins(%a : !t) outs(%b : !t) permutation = [0, 1]
  %2 = linalg.copy ins(%a : !t) outs(%a : !t) -> !t
  %3 = linalg.generic #flip ins(%a : !t) outs(%b : !t) { ^bb0(%x: f32, %y: f32): linalg.yield %x : f32 } -> !t
  %4 = linalg.copy ins(%a : !t) outs(%b : !t) -> !t
  return %0, %1, %2, %3, %4 : !t, !t, !t, !t, !t
}

// Only the last one stays.
func.func @buffer_copies(%a: !m, %b: !m, %none: memref<0x?xf32>, %s: f32) {
  linalg.copy ins(%a : !m) outs(%a : !m)
  linalg.generic #copy ins(%a : !m) outs(%a : !m) { ^bb0(%x: f32, %y: f32): linalg.yield %x : f32 }
  linalg.fill ins(%s : f32) outs(%none : memref<0x?xf32>)
  linalg.copy ins(%a : !m) outs(%b : !m)
  return
}

// A map needs operands of exactly one shape, so its cast stays.
func.func @casts(%a: !t, %other: !any, %m: !m, %s: f32) -> (!any, !any) {
  %cast = tensor.cast %a : !t to !any
  %0 = linalg.matmul ins(%cast, %other : !any, !any) outs(%cast : !any) -> !any
  %1 = linalg.map { math.exp } ins(%cast : !any) outs(%other : !any)
  %loose = memref.cast %m : !m to memref<?x?xf32>
  linalg.fill ins(%s : f32) outs(%loose : memref<?x?xf32>)
  return %0, %1 : !any, !any
}
