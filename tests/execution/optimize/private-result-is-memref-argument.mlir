// The callee returns its argument, so by the ABI the caller gets a buffer of its own.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func private @same(%t: !t) -> !t attributes {no_inline} {
  return %t : !t
}
func.func private @writes(%t: !t) -> !t attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %m = bufferization.to_buffer %t : !t to !m
  memref.store %k9, %m[%c0] : !m
  %r = bufferization.to_tensor %m restrict writable : !m to !t
  return %r : !t
}
func.func private @show(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    vector.print %x : i32
  }
  return
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %a = tensor.from_elements %k1, %k2, %k3, %k4 : !t
  %b = call @same(%a) : (!t) -> !t
  %c = call @writes(%b) : (!t) -> !t
  %d = tensor.insert %k0 into %c[%c1] : !t
  %a_shown = tensor.cast %a : tensor<4xi32> to tensor<?xi32>
  func.call @show(%a_shown) : (tensor<?xi32>) -> ()
  %d_shown = tensor.cast %d : tensor<4xi32> to tensor<?xi32>
  func.call @show(%d_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 1 2 3 4 9 0 3 4
