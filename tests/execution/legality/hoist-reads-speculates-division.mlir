// The division must not move above the guard that calls exit.
// MAY-LEAK
// EXPECT: 7
func.func private @exit(i32)
memref.global "private" @divisor : memref<index> = dense<0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %k0 = arith.constant 0 : i32
  %k7 = arith.constant 7 : i32
  %g = memref.get_global @divisor : memref<index>
  %divisor = memref.load %g[] : memref<index>
  %t = tensor.from_elements %k7, %k0, %k7, %k0 : tensor<4xi32>
  %u = tensor.insert %k0 into %t[%c0] : tensor<4xi32>
  %is_zero = arith.cmpi eq, %divisor, %c0 : index
  scf.if %is_zero {
    vector.print %k7 : i32
    func.call @exit(%k0) : (i32) -> ()
  }
  %i = arith.divui %c3, %divisor : index
  %old = tensor.extract %t[%i] : tensor<4xi32>
  %new = tensor.extract %u[%i] : tensor<4xi32>
  vector.print %old : i32
  vector.print %new : i32
  return
}
