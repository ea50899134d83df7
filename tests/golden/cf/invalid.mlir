// RUN: --split-input-file

func.func @f() {
  "cf.br"() : () -> ()
^a:
  return
}

// -----

func.func @f(%c: i1) {
  "cf.cond_br"(%c)[^a] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
^a:
  return
}

// -----

func.func @f(%c: i1) {
  cf.cond_br %c weights([1]), ^a, ^a
^a:
  return
}

// -----

func.func @f(%f: f32) {
  cf.br ^a(%f : f32)
^a(%x: i32):
  return
}

// -----

func.func @f(%f: f32) {
  cf.switch %f : f32, [default: ^a]
^a:
  return
}

// -----

func.func @f(%i: i32) {
  "cf.switch"(%i)[^a, ^a] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  return
}

// -----

func.func @f(%i: i32) {
  "cf.switch"(%i)[^a, ^a] <{case_operand_segments = array<i32: 1>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  return
}

// -----

func.func @f(%i: i32) {
  "cf.switch"(%i)[^a, ^a] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  return
}

// -----

func.func @f(%i: i32) {
  "cf.switch"(%i)[^a, ^a] <{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  return
}
