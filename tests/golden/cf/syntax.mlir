// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same

func.func @branches(%c: i1, %k: i8, %w: i64, %f: f32) {
  cf.assert %c, "a \"quoted\" reason" {note}
  cf.cond_br %c weights([9, 1]), ^one(%f : f32), ^plain
^one(%x: f32):
  cf.switch %k : i8, [
    default: ^plain,
    -1: ^two(%x, %k : f32, i8),
    3: ^last,
    4: ^one(%f : f32)
  ] {note}
^two(%y: f32, %z: i8):
  cf.switch %w : i64, [default: ^one(%y : f32), 5000000000: ^last]
^plain:
  cf.switch %k : i8, [default: ^jump]
^jump:
  cf.br ^two(%f, %k : f32, i8) {note}
^last:
  return
}
