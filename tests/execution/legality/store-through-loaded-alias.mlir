// A tensor's memref is also in a container. A store through the loaded memref must not change the tensor.
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @make(%i: index) -> !m {
  %x = arith.index_cast %i : index to i32
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %k9 = arith.constant 9 : i32
  %cell = memref.alloca() : memref<!m>
  %m = func.call @make(%c3) : (index) -> !m
  memref.store %m, %cell[] : memref<!m>
  %t = bufferization.to_tensor %m restrict : !m to !t
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%t : !t) outs(%e : !t) -> !t
  %l = memref.load %cell[] : memref<!m>
  memref.store %k9, %l[%c0] : !m
  %v = tensor.extract %copy[%c0] : !t
  %w = tensor.extract %t[%c0] : !t
  vector.print %v : i32
  vector.print %w : i32
  return
}
// EXPECT: 3
// EXPECT: 3
