// RUN:
// RUN: --mlir-print-op-generic
// REFERENCE: same

!v = vector<4xf32>
!w = vector<2x4xf32>
!k = vector<4xi1>
!m = memref<8x8xf32>
!t = tensor<8x8xf32>
#dot = {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
        iterator_types = ["reduction"]}

func.func @arithmetic(%v: !v, %w: !w, %s: f32, %long: vector<[4]xf32>) {
  %0 = vector.contract #dot %v, %v, %s {note} : !v, !v into f32
  %1 = vector.outerproduct %v, %long : !v, vector<[4]xf32>
  %2 = vector.outerproduct %v, %s, %v {kind = #vector.kind<maxnumf>} : !v, f32
  %3 = vector.outerproduct %v, %s, %v : !v, f32
  %4 = vector.fma %v, %v, %v : !v
  %5 = vector.reduction <add>, %v : !v into f32
  %6 = vector.reduction <minimumf>, %v, %s fastmath<nnan> : !v into f32
  %7 = vector.multi_reduction <mul>, %w, %v {note} [0] : !w to !v
  %8 = vector.multi_reduction <add>, %w, %s [0, 1] : !w to f32
  %9:2 = vector.scan <add>, %w, %v {inclusive = true, reduction_dim = 0} : !w, !v
  %10 = vector.step : vector<[2]xindex>
  %11 = vector.vscale
  vector.print %s : f32 punctuation <comma>
  vector.print %v : !v
  vector.print punctuation <close>
  vector.print str "done\n"
  return
}

func.func @shapes(%v: !v, %w: !w, %s: f32, %one: vector<f32>, %long: vector<[8]xf32>, %n: index) {
  %0 = vector.broadcast %s : f32 to !w
  %1 = vector.shape_cast %w : !w to vector<8xf32>
  %2 = vector.bitcast %w : !w to vector<2x8xi16>
  %3 = vector.transpose %w, [1, 0] : !w to vector<4x2xf32>
  %4 = vector.shuffle %w, %w [3, -1, 0] : !w, !w
  %5 = vector.shuffle %one, %one [1] : vector<f32>, vector<f32>
  %6 = vector.interleave %one, %one : vector<f32> -> vector<2xf32>
  %7, %8 = vector.deinterleave %w : !w -> vector<2x2xf32>
  %9 = vector.extract %w[-1, %n] : f32 from !w
  %10 = vector.extract %one[] : f32 from vector<f32>
  %11 = vector.insert %v, %w [1] : !v into !w
  %12:4 = vector.to_elements %v : !v
  %13 = vector.from_elements %12#3, %s : vector<2x1xf32>
  %14 = vector.scalable.extract %long[4] : !v from vector<[8]xf32>
  %15 = vector.scalable.insert %v, %long[8] : !v into vector<[8]xf32>
  %16 = vector.extract_strided_slice %w {offsets = [1], sizes = [1], strides = [1]} : !w to vector<1x4xf32>
  %17 = vector.insert_strided_slice %v, %w {offsets = [1, 0], strides = [1]} : !v into !w
  return
}

func.func @memory(%m: !m, %t: !t, %v: !v, %k: !k, %at: vector<4xi32>, %n: index) {
  %0 = vector.load %m[%n, %n] {alignment = 16} : !m, !v
  vector.store %v, %m[%n, %n] {nontemporal = true} : !m, !v
  %1 = vector.maskedload %m[%n, %n], %k, %v : !m, !k, !v into !v
  vector.maskedstore %m[%n, %n], %k, %v : !m, !k, !v
  %2 = vector.expandload %m[%n, %n], %k, %v : !m, !k, !v into !v
  vector.compressstore %m[%n, %n], %k, %v : !m, !k, !v
  %3 = vector.gather %t[%n, %n] [%at], %k, %v : !t, vector<4xi32>, !k, !v into !v
  vector.scatter %m[%n, %n] [%at], %k, %v : !m, vector<4xi32>, !k, !v
  %4 = vector.scatter %t[%n, %n] [%at], %k, %v : !t, vector<4xi32>, !k, !v -> !t
  %5 = vector.type_cast %m : !m to memref<vector<8x8xf32>>
  return
}

func.func @transfers(%m: !m, %t: !t, %one: tensor<f32>, %rows: memref<8x!v>, %v: !v, %w: !w, %s: f32, %n: index) {
  %k = vector.create_mask %n : !k
  %turned = vector.constant_mask [3, 1] : vector<4x2xi1>
  %0 = vector.transfer_read %m[%n, %n], %s, %k {in_bounds = [false], note} : !m, !v
  %1 = vector.transfer_read %t[%n, %n], %s, %k {permutation_map = affine_map<(i, j) -> (0, i)>} : !t, !w
  %2 = vector.transfer_read %one[], %s {permutation_map = affine_map<() -> (0)>} : tensor<f32>, vector<1xf32>
  %3 = vector.transfer_read %rows[%n], %v : memref<8x!v>, !w
  %4 = vector.transfer_write %w, %t[%n, %n], %turned
      {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (j, i)>} : !w, !t
  %5 = vector.mask %k, %v { vector.transfer_read %m[%n, %n], %s : !m, !v } {note} : !k -> !v
  vector.mask %k { vector.transfer_write %v, %m[%n, %n] : !v, !m } : !k
  vector.mask %k { } : !k
  %6 = vector.mask %k { vector.yield %v : !v } : !k -> !v
  return
}

func.func @scalar_for_one_element(%v: vector<2x1xf32>) -> f32 {
  %0 = vector.extract %v[1] : f32 from vector<2x1xf32>
  return %0 : f32
}
