// The slice is out of bounds unless the guard returns, so its producer must not write there.
!t = tensor<4xi32>
!h = tensor<2xi32>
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
  %k7 = arith.constant 7 : i32
  %k99 = arith.constant 99 : i32
  %global = memref.get_global @input : memref<index>
  %input = memref.load %global[] : memref<index>
  %t = tensor.from_elements %k7, %k0, %k7, %k0 : !t
  %e = tensor.empty() : !h
  %row = linalg.fill ins(%k99 : i32) outs(%e : !h) -> !h
  %first = tensor.extract %row[%c0] : !h
  vector.print %first : i32
  %is_invalid = arith.cmpi ugt, %input, %c2 : index
  func.call @exit_if(%is_invalid) : (i1) -> ()
  %r = tensor.insert_slice %row into %t[%input] [2] [1] : !h into !t
  %r_element = tensor.extract %r[%c0] : !t
  vector.print %r_element : i32
  return
}
// MAY-LEAK
// EXPECT: 99 7
