// Each result is the caller's own, whatever then happens to the buffer.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func private @snapshot(%m: !m) -> !t {
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  return %t : !t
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
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k7 = arith.constant 7 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k1 : i32) outs(%m : !m)
  %a = call @snapshot(%m) : (!m) -> !t
  memref.store %k2, %m[%c0] : !m
  %b = call @snapshot(%m) : (!m) -> !t
  %u = tensor.insert %k7 into %b[%c1] : !t
  %a_shown = tensor.cast %a : tensor<4xi32> to tensor<?xi32>
  func.call @show(%a_shown) : (tensor<?xi32>) -> ()
  %u_shown = tensor.cast %u : tensor<4xi32> to tensor<?xi32>
  func.call @show(%u_shown) : (tensor<?xi32>) -> ()
  %y = memref.load %m[%c1] : !m
  vector.print %y : i32
  return
}
// EXPECT: 1 1 1 1 2 7 1 1 1
