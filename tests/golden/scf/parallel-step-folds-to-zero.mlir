// RUN: --canonicalize
// REFERENCE: valid
func.func @guarded(%run: i1, %n: index, %m: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %step = arith.subi %n, %n : index
  scf.if %run {
    scf.parallel (%i) = (%c0) to (%n) step (%step) {
      memref.store %i, %m[%i] : memref<?xindex>
    }
  }
  return
}
