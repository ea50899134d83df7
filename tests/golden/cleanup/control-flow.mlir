// RUN: --canonicalize
// REFERENCE: valid
func.func @arguments(%c: i1, %x: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%x, %x, %x : i32, i32, i32)
^loop(%count: i32, %unused: i32, %invariant: i32):
  %again = arith.constant 1 : i32
  %next = arith.addi %count, %again : i32
  cf.br ^latch
^latch:
  cf.cond_br %c, ^loop(%next, %unused, %invariant : i32, i32, i32), ^exit(%next : i32)
^exit(%last: i32):
  %sum = arith.addi %last, %invariant : i32
  return %sum : i32
^never:
  return %one : i32
}
