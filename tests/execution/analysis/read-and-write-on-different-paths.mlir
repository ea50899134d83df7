// Each successor of a cf branch updates or reads the same tensor; no copy is needed.
// AT-MOST: upstream allocs=3
func.func @arms(%which: i32) {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %k8 = arith.constant 8 : i32
  %t = tensor.splat %k1 : tensor<2xi32>
  cf.switch %which : i32, [default: ^read, 0: ^first, 1: ^second]
^first:
  %u = tensor.insert %k7 into %t[%c0] : tensor<2xi32>
  %p1 = tensor.extract %u[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  cf.br ^done
^read:
  %p2 = tensor.extract %t[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  cf.br ^done
^second:
  %v = tensor.insert %k8 into %t[%c0] : tensor<2xi32>
  %p3 = tensor.extract %v[%c0] : tensor<2xi32>
  vector.print %p3 : i32
  cf.br ^done
^done:
  return
}
func.func @main() {
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  func.call @arms(%k0) : (i32) -> ()
  func.call @arms(%k1) : (i32) -> ()
  func.call @arms(%k2) : (i32) -> ()
  return
}
// EXPECT: 7
// EXPECT: 8
// EXPECT: 1
