// The read of the old contents is out of bounds unless the guard returns.
!t = tensor<4xi32>
func.func private @exit(i32)
memref.global "private" @input : memref<index> = dense<1099511627776>
func.func private @exit_if(%condition: i1) {
  %k0 = arith.constant 0 : i32
  %k7 = arith.constant 7 : i32
  scf.if %condition {
    vector.print %k7 : i32
    func.call @exit(%k0) : (i32) -> ()
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %global = memref.get_global @input : memref<index>
  %input = memref.load %global[] : memref<index>
  %t = tensor.from_elements %k7, %k0, %k7, %k0 : !t
  %u = tensor.insert %k1 into %t[%c0] : !t
  %is_invalid = arith.cmpi ugt, %input, %c2 : index
  func.call @exit_if(%is_invalid) : (i1) -> ()
  %old = tensor.extract %t[%input] : !t
  vector.print %old : i32
  %u_element = tensor.extract %u[%c0] : !t
  vector.print %u_element : i32
  return
}
// MAY-LEAK
// EXPECT: 7
