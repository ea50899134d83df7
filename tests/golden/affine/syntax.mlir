// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same

#inside = affine_set<(d0)[s0] : (s0 - d0 - 1 >= 0, d0 mod 2 == 0)>

func.func @indices(%a: index, %b: index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 4 + s0)>(%a)[%b] {note}
  %1 = affine.min affine_map<()[s0] -> (s0, 16)>()[%a]
  %2 = affine.max affine_map<(d0) -> (d0, 0)>(%b)
  %3:3 = affine.delinearize_index %a into (4, %b) : index, index, index
  %4 = affine.linearize_index [%a, %b] by (%a, 8) : index
  %5 = affine.linearize_index disjoint [%a, %b] by (8) : index
  return
}

func.func @control(%n: index, %m: index, %f: f32) {
  affine.for %i = -1 to %n step 3 {
    affine.for %j = max affine_map<(d0) -> (d0, 0)>(%i) to min affine_map<()[s0] -> (s0, 9)>()[%m] {
      affine.if #inside(%j)[%n] {
      } {note}
    }
  } {note}
  %last = affine.for %i = 0 to affine_map<(d0) -> (d0 + 1)>(%n) iter_args(%x = %f) -> f32 {
    %y = affine.if #inside(%i)[%m] -> f32 {
      affine.yield %x : f32
    } else {
      affine.yield %f : f32
    }
    affine.yield %y : f32
  }
  affine.parallel () = () to () {
  }
  %total:2 = affine.parallel (%i, %j) = (0, max(%n, symbol(%m))) to (min(%n, 10), %m + %n) step (1, 2)
      reduce ("addf", "addi") -> (f32, i32) {
    %k = arith.index_cast %i : index to i32
    affine.yield %f, %k : f32, i32
  } {note}
  return
}

func.func @memory(%m: memref<8x8xf32>, %s: memref<f32>, %tag: memref<1xi32>, %n: index) {
  affine.for %i = 0 to 4 {
    %x = affine.load %m[%i + 1, symbol(%n) floordiv 2] : memref<8x8xf32>
    affine.store %x, %s[] {note} : memref<f32>
    %v = affine.vector_load %m[%i, %i] : memref<8x8xf32>, vector<4xf32>
    affine.vector_store %v, %m[0, %i] : memref<8x8xf32>, vector<4xf32>
    affine.prefetch %m[%i, 0], write, locality<1>, instr : memref<8x8xf32>
    affine.dma_start %m[%i, 0], %s[], %tag[0], %n, : memref<8x8xf32>, memref<f32>, memref<1xi32>
    affine.dma_start %s[], %m[%i, %n], %tag[0], %n, %n, %n : memref<f32>, memref<8x8xf32>, memref<1xi32>
    affine.dma_wait %tag[0], %n : memref<1xi32>
  }
  return
}
