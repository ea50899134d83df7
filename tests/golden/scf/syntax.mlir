// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same

func.func @loops(%n: index, %k: i32, %f: f32, %c: i1) {
  scf.for %i = %n to %n step %n {
  } {note}
  %sum:2 = scf.for unsigned %i = %k to %k step %k iter_args(%a = %f, %b = %k) -> (f32, i32) : i32 {
    scf.yield %a, %i : f32, i32
  }
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  } attributes {note}
  %last:2 = scf.while (%a = %f) : (f32) -> (i32, f32) {
    scf.condition(%c) {note} %k, %a : i32, f32
  } do {
  ^bb0(%x: i32, %y: f32):
    scf.yield %y : f32
  }
  return
}

func.func @branches(%n: index, %f: f32, %c: i1) {
  scf.if %c {
  }
  scf.if %c {
  } else {
  } {note}
  %either = scf.if %c -> f32 {
    scf.yield %f : f32
  } else {
    scf.yield %f : f32
  }
  scf.index_switch %n {note}
  case -2 {
    scf.yield
  }
  default {
  }
  %picked:2 = scf.index_switch %n -> f32, i1
  case 0 {
    scf.yield %f, %c : f32, i1
  }
  case 7 {
    scf.yield %either, %c : f32, i1
  }
  default {
    scf.yield %f, %c : f32, i1
  }
  scf.execute_region no_inline {
    scf.yield
  } {note}
  %joined = scf.execute_region -> f32 {
    cf.cond_br %c, ^left, ^right
  ^left:
    scf.yield %f : f32
  ^right:
    scf.yield %either : f32
  }
  return
}

func.func @parallel(%n: index, %f: f32, %t: tensor<8xf32>, %part: tensor<1xf32>) {
  scf.forall (%i) = (1) to (%n) step (2) {
  } {mapping = [#gpu.thread<x>]}
  %filled = scf.forall (%i, %j) in (8, %n) shared_outs(%out = %t) -> tensor<8xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
    }
  }
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) {
  } {note}
  %total:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f, %n) -> (f32, index) {
    scf.reduce(%f, %i : f32, index) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }, {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b : index
    }
  }
  return
}
