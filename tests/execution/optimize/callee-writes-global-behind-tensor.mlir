!t = tensor<4xi32>
!m = memref<4xi32>
memref.global "private" @g : !m = dense<[1, 2, 3, 4]>
func.func private @clear() {
  %k0 = arith.constant 0 : i32
  %m = memref.get_global @g : !m
  linalg.fill ins(%k0 : i32) outs(%m : !m)
  return
}
func.func private @after_clear(%t: !t) -> i32 attributes {no_inline} {
  %c1 = arith.constant 1 : index
  call @clear() : () -> ()
  %x = tensor.extract %t[%c1] : !t
  return %x : i32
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
  %m = memref.get_global @g : !m
  %t = bufferization.to_tensor %m restrict : !m to !t
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%t : !t) outs(%e : !t) -> !t
  %x = call @after_clear(%copy) : (!t) -> i32
  vector.print %x : i32
  %copy_shown = tensor.cast %copy : tensor<4xi32> to tensor<?xi32>
  func.call @show(%copy_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 2 1 2 3 4
