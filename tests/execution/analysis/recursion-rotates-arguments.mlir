// A recursive function writes its first argument, and its second gets there only on the next call.
func.func private @rotate(%a: tensor<2xi32>, %b: tensor<2xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k9 = arith.constant 9 : i32
  %u = tensor.insert %k9 into %a[%c0] : tensor<2xi32>
  %p1 = tensor.extract %u[%c0] : tensor<2xi32>
  vector.print %p1 : i32
  %more = arith.cmpi ne, %n, %c0 : index
  scf.if %more {
    %m = arith.subi %n, %c1 : index
    func.call @pass_on(%b, %u, %m) : (tensor<2xi32>, tensor<2xi32>, index) -> ()
  }
  return
}
func.func private @pass_on(%a: tensor<2xi32>, %b: tensor<2xi32>, %n: index) {
  func.call @rotate(%a, %b, %n) : (tensor<2xi32>, tensor<2xi32>, index) -> ()
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %a = tensor.splat %k1 : tensor<2xi32>
  %b = tensor.splat %k2 : tensor<2xi32>
  func.call @pass_on(%a, %b, %c1) : (tensor<2xi32>, tensor<2xi32>, index) -> ()
  %p2 = tensor.extract %b[%c0] : tensor<2xi32>
  vector.print %p2 : i32
  return
}
// EXPECT: 9
// EXPECT: 9
// EXPECT: 2
