// A structured op divides by an element that is zero, and a guard exits before it.
// MAY-LEAK
func.func private @exit(i32)
memref.global "private" @zero : memref<i32> = dense<0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i32
  %k5 = arith.constant 5 : i32
  %k7 = arith.constant 7 : i32
  %k9 = arith.constant 9 : i32
  %g = memref.get_global @zero : memref<i32>
  %d = memref.load %g[] : memref<i32>
  %a = tensor.splat %d : tensor<4096xi32>
  %b = tensor.insert %d into %a[%c1] : tensor<4096xi32>
  %c = tensor.insert %k5 into %b[%c0] : tensor<4096xi32>
  %x = tensor.extract %c[%c1] : tensor<4096xi32>
  %z = arith.cmpi eq, %x, %k0 : i32
  scf.if %z {
    vector.print %k7 : i32
    func.call @exit(%k0) : (i32) -> ()
  }
  %init = tensor.splat %k0 : tensor<i32>
  %s = linalg.reduce ins(%b : tensor<4096xi32>) outs(%init : tensor<i32>) dimensions = [0] (%in: i32, %acc: i32) {
    %q = arith.divsi %k9, %in : i32
    %t = arith.addi %q, %acc : i32
    linalg.yield %t : i32
  }
  %v = tensor.extract %s[] : tensor<i32>
  %w = tensor.extract %c[%c2] : tensor<4096xi32>
  vector.print %v : i32
  vector.print %w : i32
  return
}
// EXPECT: 7
