// RUN: --canonicalize --allow-unregistered-dialect
// REFERENCE: valid

func.func @trip_counts(%a: i32, %b: i32, %n: index) -> (i32, i32, i32, i32) {
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %one = arith.constant 1 : i8
  %high = arith.constant 200 : i8
  %never = scf.for %i = %c5 to %c2 step %n iter_args(%x = %a) -> i32 {
    %y = "step"(%x) : (i32) -> i32
    scf.yield %y : i32
  }
  %once = scf.for %i = %c2 to %c5 step %c5 iter_args(%x = %a) -> i32 {
    %y = "step"(%i, %x) : (index, i32) -> i32
    scf.yield %y : i32
  }
  %empty = scf.for unsigned %i = %one to %high step %one iter_args(%x = %a) -> i32 : i8 {
    scf.yield %b : i32
  }
  %perhaps = scf.for %i = %c2 to %n step %c2 iter_args(%x = %a) -> i32 {
    scf.yield %b : i32
  }
  return %never, %once, %empty, %perhaps : i32, i32, i32, i32
}

// Swapping equal values changes nothing; swapping different ones does.
func.func @swaps(%a: i32, %b: i32, %from: index, %to: index) -> (i32, i32) {
  %r:4 = scf.for %i = %from to %to step %to iter_args(%p = %a, %q = %a, %x = %a, %y = %b) -> (i32, i32, i32, i32) {
    scf.yield %q, %p, %y, %x : i32, i32, i32, i32
  }
  return %r#0, %r#2 : i32, i32
}

// %count only feeds itself, %feeder feeds a result, and %twin repeats %sum.
func.func @unused_and_repeated(%a: i32, %from: index, %to: index) -> (i32, i32) {
  %r:4 = scf.for %i = %from to %to step %to iter_args(%count = %a, %feeder = %a, %sum = %a, %twin = %a)
      -> (i32, i32, i32, i32) {
    %next = arith.addi %count, %a : i32
    %square = arith.muli %feeder, %feeder : i32
    %more = arith.addi %twin, %feeder : i32
    scf.yield %next, %square, %more, %more : i32, i32, i32, i32
  }
  return %r#2, %r#3 : i32, i32
}

// Only the first tensor is known to keep its size.
func.func @casts(%t: tensor<4xf32>, %f: f32, %from: index, %to: index) -> (tensor<?xf32>, tensor<?xf32>) {
  %vague = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r:2 = scf.for %i = %from to %to step %to iter_args(%kept = %vague, %grown = %vague)
      -> (tensor<?xf32>, tensor<?xf32>) {
    %x = tensor.insert %f into %kept[%i] : tensor<?xf32>
    %y = "grow"(%grown) : (tensor<?xf32>) -> tensor<?xf32>
    scf.yield %x, %y : tensor<?xf32>, tensor<?xf32>
  }
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xf32>
}

func.func @while(%a: i32, %b: i32) -> (i32, i32, i1, i32) {
  %false = arith.constant false
  %r:4 = scf.while (%x = %a, %fixed = %b, %idle = %a) : (i32, i32, i32) -> (i32, i32, i32, i1) {
    %go = "test"(%x, %fixed) : (i32, i32) -> i1
    scf.condition(%go) %x, %fixed, %idle, %go : i32, i32, i32, i1
  } do {
  ^bb0(%x: i32, %fixed: i32, %idle: i32, %went: i1):
    %y = "step"(%x, %went) : (i32, i1) -> i32
    %z = arith.addi %idle, %y : i32
    scf.yield %y, %fixed, %z : i32, i32, i32
  }
  %once = scf.while (%x = %a) : (i32) -> i32 {
    %y = "first"(%x) : (i32) -> i32
    scf.condition(%false) %y : i32
  } do {
  ^bb0(%x: i32):
    scf.yield %x : i32
  }
  return %r#0, %r#1, %r#3, %once : i32, i32, i1, i32
}

func.func @if(%c: i1, %a: i32, %b: i32) -> (i1, i32, i32) {
  %true = arith.constant true
  %false = arith.constant false
  %not = arith.xori %c, %true : i1
  %r:4 = scf.if %not -> (i1, i32, i32, i32) {
    %x = "when_false"() : () -> i32
    scf.yield %false, %a, %x, %x : i1, i32, i32, i32
  } else {
    %y = "when_true"() : () -> i32
    scf.yield %true, %b, %y, %a : i1, i32, i32, i32
  }
  scf.if %c {
    scf.if %c {
      "inner"() : () -> ()
    } else {
      "never"() : () -> ()
    }
  } else {
  }
  scf.if %false {
    "never"() : () -> ()
  }
  return %r#0, %r#1, %r#2 : i1, i32, i32
}

func.func @switch_and_region(%n: index, %a: i32, %b: i32) -> (i32, i32, i32) {
  %c7 = arith.constant 7 : index
  %known = scf.index_switch %c7 -> i32
  case 7 {
    %x = scf.execute_region -> i32 {
      scf.yield %b : i32
    }
    scf.yield %x : i32
  }
  default {
    scf.yield %a : i32
  }
  %r:3 = scf.index_switch %n -> i32, i32, i32
  case 1 {
    scf.yield %a, %a, %b : i32, i32, i32
  }
  default {
    scf.yield %a, %b, %a : i32, i32, i32
  }
  scf.execute_region no_inline {
    "stays_inside"() : () -> ()
    scf.yield
  }
  return %known, %r#0, %r#2 : i32, i32, i32
}

func.func @parallel(%t: tensor<4xf32>, %u: tensor<4xf32>, %part: tensor<1xf32>)
    -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %r:3 = scf.forall (%i) in (%c4) shared_outs(%unused = %t, %unwritten = %u, %out = %t)
      -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %unused[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  %once = scf.forall (%i) = (2) to (3) step (1) shared_outs(%out = %u) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  scf.parallel (%i) = (%c3) to (%c4) step (%c4) {
    "once"(%i) : (index) -> ()
  }
  scf.parallel (%i, %j) = (%c3, %c4) to (%c4, %c3) step (%c4, %c4) {
    "never"() : () -> ()
  }
  return %r#1, %r#2, %once : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

func.func @reduces_once(%start: index) -> index {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %r = scf.parallel (%i) = (%c3) to (%c4) step (%c4) init (%start) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %difference = arith.subi %a, %b : index
      scf.reduce.return %difference : index
    }
  }
  return %r : index
}
