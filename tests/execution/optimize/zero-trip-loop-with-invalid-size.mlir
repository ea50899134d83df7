// The size is negative exactly when the loop does not run.
!d = tensor<?xi32>
func.func @run(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %size = arith.subi %n, %c100 : index
  %e0 = tensor.empty(%c1) : !d
  %start = linalg.fill ins(%k3 : i32) outs(%e0 : !d) -> !d
  %r = scf.for %i = %c100 to %n step %c1 iter_args(%old = %start) -> !d {
    %e = tensor.empty(%size) : !d
    %x = tensor.extract %old[%c0] : !d
    %f = linalg.fill ins(%x : i32) outs(%e : !d) -> !d
    %g = tensor.generate %size {
    ^bb0(%j: index):
      %y = tensor.extract %f[%c0] : !d
      %z = arith.addi %y, %k1 : i32
      tensor.yield %z : i32
    } : !d
    scf.yield %g : !d
  }
  %x = tensor.extract %r[%c0] : !d
  return %x : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c104 = arith.constant 104 : index
  %f = func.constant @run : (index) -> i32
  %a = func.call_indirect %f(%c0) : (index) -> i32
  %b = func.call_indirect %f(%c104) : (index) -> i32
  vector.print %a : i32
  vector.print %b : i32
  return
}
// EXPECT: 3 7
