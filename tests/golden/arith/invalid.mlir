// RUN: --split-input-file

func.func @f() {
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @f() {
  %0 = arith.constant "text" : i32
  return
}

// -----

func.func @f() {
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i64
  return
}

// -----

func.func @f(%f: f32) {
  %0 = arith.addi %f, %f : f32
  return
}

// -----

func.func @f(%i: i32) {
  %0 = arith.extsi %i : i32 to i32
  return
}

// -----

func.func @f(%f: f32) {
  %0 = arith.truncf %f : f32 to f64
  return
}

// -----

func.func @f(%i: i32) {
  %0 = arith.index_cast %i : i32 to i64
  return
}

// -----

func.func @f(%f: f32) {
  %0 = arith.bitcast %f : f32 to i64
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = arith.fptosi %t : tensor<4xf32> to tensor<?xi32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  %0 = arith.bitcast %m : memref<4xf32> to i32
  return
}

// -----

func.func @f(%i: i32) {
  %0 = "arith.cmpi"(%i, %i) <{predicate = 10}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %v: vector<2xi1>) {
  %0 = arith.select %v, %t, %t : vector<2xi1>, tensor<4xf32>
  return
}
