!t = tensor<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k0 = arith.constant 0 : i32
  %k10 = arith.constant 10 : i32
  %r = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init (%k0) -> i32 {
    %x = arith.index_cast %i : index to i32
    %t = tensor.splat %x : !t
    %u = tensor.insert %k10 into %t[%c0] : !t
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %y = tensor.extract %u[%i] : !t
      %v = tensor.insert %a into %t[%i] : !t
      %z = tensor.extract %v[%i] : !t
      %sum = arith.addi %z, %y : i32
      scf.reduce.return %sum : i32
    }
  }
  vector.print %r : i32
  return
}
// EXPECT: 13
