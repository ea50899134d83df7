!t = tensor<4xi32>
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
  %k2 = arith.constant 2 : i32
  %a = bufferization.alloc_tensor() : !t
  %f = linalg.fill ins(%k2 : i32) outs(%a : !t) -> !t
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%f : !t) outs(%e : !t) -> !t
  %s = linalg.add ins(%f, %f : !t, !t) outs(%e : !t) -> !t
  bufferization.dealloc_tensor %f : !t
  %more = linalg.add ins(%s, %copy : !t, !t) outs(%e : !t) -> !t
  %more_shown = tensor.cast %more : tensor<4xi32> to tensor<?xi32>
  func.call @show(%more_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 6 6 6 6
