// RUN: --mlir-print-local-scope
// REFERENCE: valid

// In custom form, the attributes would be read back as a region.
func.func @f(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    "scf.reduce"() {note = 1} : () -> ()
  }
  return
}
