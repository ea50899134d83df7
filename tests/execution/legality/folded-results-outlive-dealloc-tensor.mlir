// Results that fold to their source are read after dealloc_tensor of that source.
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @release(%t: !t) {
  bufferization.dealloc_tensor %t : !t
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %k42 = arith.constant 42 : i32
  %m = memref.alloc() {bufferization.manual_deallocation} : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict : !m to !t
  %cat = tensor.concat dim(0) %t : (!t) -> !t
  %pad = tensor.pad %t low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %k0 : i32
  } : !t to !t
  %e = tensor.empty() : !t
  %ins = tensor.insert_slice %t into %e[0] [4] [1] : !t into !t
  %tr = linalg.transpose ins(%t : !t) outs(%e : !t) permutation = [0]
  %al = bufferization.alloc_tensor() copy(%t) : !t
  %sum = linalg.add ins(%t, %t : !t, !t) outs(%e : !t) -> !t
  func.call @release(%t) : (!t) -> ()
  %sq = linalg.mul ins(%sum, %sum : !t, !t) outs(%e : !t) -> !t
  %a = tensor.extract %cat[%c0] : !t
  %b = tensor.extract %pad[%c0] : !t
  %c = tensor.extract %ins[%c0] : !t
  %d = tensor.extract %tr[%c0] : !t
  %f = tensor.extract %al[%c0] : !t
  %g = tensor.extract %sq[%c0] : !t
  vector.print %a : i32
  vector.print %b : i32
  vector.print %c : i32
  vector.print %d : i32
  vector.print %f : i32
  vector.print %g : i32
  return
}
// EXPECT: 42
// EXPECT: 42
// EXPECT: 42
// EXPECT: 42
// EXPECT: 42
// EXPECT: 7056
