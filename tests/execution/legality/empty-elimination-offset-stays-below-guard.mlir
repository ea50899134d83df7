// The offset divides by zero unless the guard returns.
!t = tensor<4xi32>
!h = tensor<2xi32>
func.func private @exit(i32)
memref.global "private" @input : memref<index> = dense<0>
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
  %is_zero = arith.cmpi eq, %input, %c0 : index
  func.call @exit_if(%is_zero) : (i1) -> ()
  %offset = arith.remui %c2, %input : index
  %r = tensor.insert_slice %row into %t[%offset] [2] [1] : !h into !t
  %r_element = tensor.extract %r[%c0] : !t
  vector.print %r_element : i32
  return
}
// FIRST: --eliminate-empty-tensors
// MAY-LEAK
// EXPECT: 7
