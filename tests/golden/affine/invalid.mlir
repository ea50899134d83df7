// RUN: --split-input-file

func.func @f(%n: index) {
  %0 = affine.apply affine_map<(d0) -> (d0, d0)>(%n)
  return
}

// -----

func.func @f(%n: index) {
  %0 = affine.min affine_map<(d0)[s0] -> (d0, s0)>(%n)
  return
}

// -----

func.func @f() {
  %0 = "affine.max"() <{map = affine_map<(d0) -> (d0)>}> : () -> index
  return
}

// -----

func.func @f(%n: index) {
  %0 = affine.delinearize_index %n into (2, 3) : index
  return
}

// -----

func.func @f(%n: index) {
  %0 = affine.delinearize_index %n into (0) : index
  return
}

// -----

func.func @f(%n: index) {
  %0 = affine.linearize_index [%n, %n, %n] by (2) : index
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = affine.load %m[0, 0] : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = affine.vector_load %m[0] : memref<4xf32>, vector<2xi32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  affine.prefetch %m[0], read, locality<4>, data : memref<4xf32>
  return
}

// -----

func.func @f(%n: index, %m: memref<4xf32>) {
  affine.dma_wait %m[0], %n, %n : memref<4xf32>
  return
}

// -----

func.func @f(%n: index, %m: memref<4xf32>) {
  "affine.dma_wait"(%m, %n) : (memref<4xf32>, index) -> ()
  return
}

// -----

func.func @f() {
  affine.for %k = affine_map<() -> (0, 1)>() to 4 {
  }
  return
}

// -----

func.func @f() {
  affine.for %k = 0 to affine_map<() -> ()>() {
  }
  return
}

// -----

func.func @f() {
  affine.for %k = 0 to 4 step -1 {
  }
  return
}

// -----

func.func @f(%f: f32) {
  %0 = affine.if affine_set<() : (0 == 0)>() -> f32 {
    affine.yield %f : f32
  }
  return
}

// -----

func.func @f() {
  affine.parallel (%a) = (0, 0) to (4) {
  }
  return
}

// -----

func.func @f(%f: f32) {
  %0 = affine.parallel (%a) = (0) to (4) -> f32 {
    affine.yield %f : f32
  }
  return
}

// -----

func.func @f() {
  %0 = affine.parallel (%a) = (0) to (4) reduce ("sum") -> f32 {
  }
  return
}

// -----

func.func @f() {
  %0 = affine.parallel (%a) = (0) to (4) reduce ("addf") -> f32 {
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to 4 {
    %next = arith.addi %i, %n : index
    %0 = affine.load %m[%next] : memref<?xf32>
  }
  return
}

// -----

func.func @f(%m: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %0 = affine.load %m[symbol(%i)] : memref<?xf32>
  }
  return
}

// -----

func.func @f() {
  affine.for %i = 0 to 4 {
    %0 = affine.apply affine_map<()[s] -> (s + 1)>()[%i]
  }
  return
}

// -----

func.func @f(%x: i32) {
  %0 = affine.parallel (%i) = (0) to (4) reduce ("addf") -> i32 {
    affine.yield %x : i32
  }
  return
}
