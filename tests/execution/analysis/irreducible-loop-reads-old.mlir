// In a loop with two entries, one block reads a tensor and the other updates it.
func.func @walk(%side: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k9 = arith.constant 9 : i32
  %t = tensor.splat %k1 : tensor<2xi32>
  cf.cond_br %side, ^read(%c0 : index), ^write(%c0 : index)
^read(%i: index):
  %p1 = tensor.extract %t[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  %more = arith.cmpi ult, %i, %c1 : index
  cf.cond_br %more, ^write(%i : index), ^done
^write(%j: index):
  %u = tensor.insert %k9 into %t[%c0] : tensor<2xi32>
  %p2 = tensor.extract %u[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  %next = arith.addi %j, %c1 : index
  cf.br ^read(%next : index)
^done:
  return
}
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  func.call @walk(%true) : (i1) -> ()
  func.call @walk(%false) : (i1) -> ()
  return
}
// EXPECT: 1
// EXPECT: 9
// EXPECT: 1
// EXPECT: 9
// EXPECT: 1
