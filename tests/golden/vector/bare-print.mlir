// RUN: --mlir-print-local-scope
// REFERENCE: valid

// Only the first must be kept from taking %0 as its operand.
func.func @f(%x: i32) {
  "vector.print"() : () -> ()
  %0 = arith.addi %x, %x : i32
  vector.print punctuation <comma>
  %1 = arith.addi %0, %x : i32
  vector.print
  return
}
