// The update after the loop goes to a clone, which the loop carries.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func private @identity(%t: !t) -> !t attributes {no_inline} {
  return %t : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%carried = %t) -> !t {
    %next = func.call @identity(%carried) : (!t) -> !t
    scf.yield %next : !t
  }
  %w = tensor.insert %k99 into %r[%c0] : !t
  %w_element = tensor.extract %w[%c0] : !t
  vector.print %w_element : i32
  %v0 = memref.load %m[%c0] : !m
  vector.print %v0 : i32
  return
}
// EXPECT: 99 42
