// A global is stored between a producer that reads it and that producer's consumer.
!t = tensor<4xi32>
ml_program.global private mutable @state(dense<1> : !t) : !t
func.func private @bump() {
  %k5 = arith.constant 5 : i32
  %n = tensor.splat %k5 : !t
  ml_program.global_store @state = %n : !t
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %old = ml_program.global_load @state : !t
  %e = tensor.empty() : !t
  %a = linalg.add ins(%old, %old : !t, !t) outs(%e : !t) -> !t
  scf.for %i = %c0 to %c2 step %c1 {
    func.call @bump() : () -> ()
    %b = linalg.mul ins(%a, %a : !t, !t) outs(%e : !t) -> !t
    %v = tensor.extract %b[%i] : !t
    vector.print %v : i32
  }
  return
}
// EXPECT: 4
// EXPECT: 4
