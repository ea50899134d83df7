// RUN: --canonicalize --allow-unregistered-dialect
// REFERENCE: valid

func.func @constants() {
  %m7 = arith.constant -7 : i8
  %two = arith.constant 2 : i8
  %0 = arith.addi %m7, %two : i8
  "use"(%0) : (i8) -> ()
  %1 = arith.subi %m7, %two : i8
  "use"(%1) : (i8) -> ()
  %2 = arith.muli %m7, %two : i8
  "use"(%2) : (i8) -> ()
  %3 = arith.shli %m7, %two : i8
  "use"(%3) : (i8) -> ()
  %4 = arith.shrsi %m7, %two : i8
  "use"(%4) : (i8) -> ()
  %5 = arith.shrui %m7, %two : i8
  "use"(%5) : (i8) -> ()
  %6 = arith.divsi %m7, %two : i8
  "use"(%6) : (i8) -> ()
  %7 = arith.divui %m7, %two : i8
  "use"(%7) : (i8) -> ()
  %8 = arith.ceildivsi %m7, %two : i8
  "use"(%8) : (i8) -> ()
  %9 = arith.ceildivui %m7, %two : i8
  "use"(%9) : (i8) -> ()
  %10 = arith.floordivsi %m7, %two : i8
  "use"(%10) : (i8) -> ()
  %11 = arith.remsi %m7, %two : i8
  "use"(%11) : (i8) -> ()
  %12 = arith.remui %m7, %two : i8
  "use"(%12) : (i8) -> ()
  %13 = arith.andi %m7, %two : i8
  "use"(%13) : (i8) -> ()
  %14 = arith.ori %m7, %two : i8
  "use"(%14) : (i8) -> ()
  %15 = arith.xori %m7, %two : i8
  "use"(%15) : (i8) -> ()
  %16 = arith.maxsi %m7, %two : i8
  "use"(%16) : (i8) -> ()
  %17 = arith.maxui %m7, %two : i8
  "use"(%17) : (i8) -> ()
  %18 = arith.minsi %m7, %two : i8
  "use"(%18) : (i8) -> ()
  %19 = arith.minui %m7, %two : i8
  "use"(%19) : (i8) -> ()
  %20 = arith.cmpi slt, %m7, %two : i8
  "use"(%20) : (i1) -> ()
  %21 = arith.cmpi ult, %m7, %two : i8
  "use"(%21) : (i1) -> ()
  %22 = arith.extsi %m7 : i8 to i32
  "use"(%22) : (i32) -> ()
  %23 = arith.extui %m7 : i8 to i32
  "use"(%23) : (i32) -> ()
  %24 = arith.trunci %m7 : i8 to i2
  "use"(%24) : (i2) -> ()
  %25 = arith.index_castui %m7 : i8 to index
  "use"(%25) : (index) -> ()
  return
}

// Undefined results and floats stay as they are.
func.func @kept(%f: f32) {
  %zero = arith.constant 0 : i8
  %m1 = arith.constant -1 : i8
  %lowest = arith.constant -128 : i8
  %fzero = arith.constant 0.0 : f32
  %0 = arith.divui %m1, %zero : i8
  "use"(%0) : (i8) -> ()
  %1 = arith.divsi %lowest, %m1 : i8
  "use"(%1) : (i8) -> ()
  %2 = arith.shli %m1, %lowest : i8
  "use"(%2) : (i8) -> ()
  %3 = arith.addf %f, %fzero : f32
  "use"(%3) : (f32) -> ()
  return
}

func.func @identities(%a: i8, %b: i8, %v: vector<2xi8>) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %ones = arith.constant -1 : i8
  %vzero = arith.constant dense<0> : vector<2xi8>
  %sum = arith.addi %a, %b : i8
  %difference = arith.subi %a, %b : i8
  %wide = arith.extsi %a : i8 to i32
  %narrow = arith.trunci %a : i8 to i4
  %0 = arith.addi %zero, %a : i8
  "use"(%0) : (i8) -> ()
  %1 = arith.muli %a, %one : i8
  "use"(%1) : (i8) -> ()
  %2 = arith.muli %a, %zero : i8
  "use"(%2) : (i8) -> ()
  %3 = arith.divsi %a, %one : i8
  "use"(%3) : (i8) -> ()
  %4 = arith.remui %a, %one : i8
  "use"(%4) : (i8) -> ()
  %5 = arith.andi %a, %ones : i8
  "use"(%5) : (i8) -> ()
  %6 = arith.subi %a, %a : i8
  "use"(%6) : (i8) -> ()
  %7 = arith.subi %sum, %a : i8
  "use"(%7) : (i8) -> ()
  %8 = arith.addi %b, %difference : i8
  "use"(%8) : (i8) -> ()
  %9 = arith.maxsi %a, %a : i8
  "use"(%9) : (i8) -> ()
  %10 = arith.addi %one, %a : i8
  "use"(%10) : (i8) -> ()
  %11 = arith.ori %v, %vzero : vector<2xi8>
  "use"(%11) : (vector<2xi8>) -> ()
  %12 = arith.cmpi sle, %a, %a : i8
  "use"(%12) : (i1) -> ()
  %13 = arith.cmpi ult, %one, %a : i8
  "use"(%13) : (i1) -> ()
  %14 = arith.trunci %wide : i32 to i8
  "use"(%14) : (i8) -> ()
  %15 = arith.extsi %narrow : i4 to i8
  "use"(%15) : (i8) -> ()
  return
}

func.func @conditions(%p: i1, %q: i1, %a: i8, %b: i8) {
  %true = arith.constant true
  %false = arith.constant false
  %not = arith.xori %p, %true : i1
  %both = arith.andi %p, %q : i1
  %equal = arith.cmpi eq, %a, %b : i8
  %inner = arith.select %p, %a, %b : i8
  %0 = arith.xori %not, %true : i1
  "use"(%0) : (i1) -> ()
  %1 = arith.andi %p, %not : i1
  "use"(%1) : (i1) -> ()
  %2 = arith.ori %not, %p : i1
  "use"(%2) : (i1) -> ()
  %3 = arith.andi %both, %q : i1
  "use"(%3) : (i1) -> ()
  %4 = arith.ori %p, %both : i1
  "use"(%4) : (i1) -> ()
  %5 = arith.cmpi ne, %p, %false : i1
  "use"(%5) : (i1) -> ()
  %6 = arith.select %false, %a, %b : i8
  "use"(%6) : (i8) -> ()
  %7 = arith.select %p, %a, %a : i8
  "use"(%7) : (i8) -> ()
  %8 = arith.select %p, %true, %false : i1
  "use"(%8) : (i1) -> ()
  %9 = arith.select %q, %false, %true : i1
  "use"(%9) : (i1) -> ()
  %10 = arith.select %not, %a, %b : i8
  "use"(%10) : (i8) -> ()
  %11 = arith.select %equal, %a, %b : i8
  "use"(%11) : (i8) -> ()
  %12 = arith.select %p, %b, %inner : i8
  "use"(%12) : (i8) -> ()
  return
}
