// A public function does not write an argument that `upstream` clones first.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func private @identity(%t: !t) -> !t {
  return %t : !t
}
func.func @update(%t: !t) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %k99 = arith.constant 99 : i32
  %u = func.call @identity(%t) : (!t) -> !t
  %w = tensor.insert %k99 into %u[%c0] : !t
  %x = tensor.extract %w[%c0] : !t
  return %x : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k42 = arith.constant 42 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %x = func.call @update(%t) : (!t) -> i32
  vector.print %x : i32
  %v0 = memref.load %m[%c0] : !m
  vector.print %v0 : i32
  return
}
// EXPECT: 99 42
