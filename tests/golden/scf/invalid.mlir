// RUN: --split-input-file

func.func @f(%n: index, %f: f32) {
  %0 = scf.for %k = %n to %n step %n iter_args(%a = %f) -> (f32, f32) {
  }
  return
}

// -----

func.func @f(%n: index) {
  "scf.for"(%n, %n, %n) ({
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index) {
  "scf.for"(%n, %n, %n) ({
^bb0(%k: i32):
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  "scf.for"(%n, %n, %n, %f) ({
^bb0(%k: index):
    scf.yield
  }) : (index, index, index, f32) -> ()
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  %0 = scf.for %k = %n to %n step %n iter_args(%a = %f) -> f32 {
    scf.yield %k : index
  }
  return
}

// -----

func.func @f(%f: f32, %c: i1) {
  %0 = scf.if %c -> f32 {
    scf.yield %f : f32
  }
  return
}

// -----

func.func @f() {
  scf.execute_region {
^bb0(%a: f32):
    scf.yield
  }
  return
}

// -----

func.func @f(%f: f32) {
  scf.while (%a = %f) : () -> () {
  } do {
  }
  return
}

// -----

func.func @f() {
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%n: index) {
  scf.index_switch %n
  case 1 {
    scf.yield
  }
  case 1 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @f(%n: index) {
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({
    scf.yield
  }) : (index) -> ()
  return
}

// -----

func.func @f() {
  scf.forall (%a, %b) in (4) {
  }
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = scf.forall (%a) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}

// -----

func.func @f() {
  scf.forall (%a) in (4) {
    scf.forall.in_parallel {
      %0 = arith.constant 1 : i32
    }
  }
  return
}

// -----

func.func @f(%n: index) {
  scf.parallel (%a) = (%n) to (%n, %n) step (%n) {
  }
  return
}

// -----

func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  scf.parallel (%a) = (%n) to (%n) step (%zero) {
  }
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  %0 = scf.parallel (%a) = (%n) to (%n) step (%n) init (%f) -> f32 {
  }
  return
}

// -----

func.func @f(%n: index, %f: f32) {
  %0 = scf.parallel (%a) = (%n) to (%n) step (%n) init (%f) -> f32 {
    scf.reduce(%f : f32) {
    ^bb0(%x: f32):
      scf.reduce.return %x : f32
    }
  }
  return
}
