// RUN: --canonicalize --allow-unregistered-dialect
// REFERENCE: valid

func.func @constant_condition(%a: f32, %b: f32) -> f32 {
  %true = arith.constant true
  %false = arith.constant false
  cf.assert %true, "goes"
  cf.assert %false, "stays"
  cf.cond_br %false, ^exit(%a : f32), ^exit(%b : f32)
^exit(%x: f32):
  return %x : f32
}

func.func @constant_flag(%a: f32, %b: f32, %c: f32) -> f32 {
  %flag = arith.constant -3 : i8
  cf.switch %flag : i8, [default: ^exit(%a : f32), 1: ^exit(%b : f32), -3: ^exit(%c : f32)]
^exit(%x: f32):
  return %x : f32
}

func.func @edges_alike(%c: i1, %k: i8, %a: f32) -> f32 {
  cf.cond_br %c, ^next(%a : f32), ^next(%a : f32)
^next(%x: f32):
  cf.switch %k : i8, [default: ^exit(%x : f32), 1: ^exit(%x : f32)]
^exit(%y: f32):
  return %y : f32
}
