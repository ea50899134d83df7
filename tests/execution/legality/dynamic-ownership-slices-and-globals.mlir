// Under dynamic ownership, callees return a slice of a memref's tensor and the tensor of a global.
// PASSES: --one-shot-bufferize=bufferize-function-boundaries --buffer-deallocation-pipeline=private-function-dynamic-ownership
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @make(%i: index) -> !m {
  %x = arith.index_cast %i : index to i32
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
memref.global "private" @data : !m = dense<3>
func.func private @half(%m: !m) -> tensor<2xi32> {
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %s = tensor.extract_slice %t[0] [2] [1] : !t to tensor<2xi32>
  return %s : tensor<2xi32>
}
func.func private @wrap(%m: !m) -> tensor<2xi32> {
  %s = func.call @half(%m) : (!m) -> tensor<2xi32>
  return %s : tensor<2xi32>
}
func.func private @global() -> !t {
  %m = memref.get_global @data : !m
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  return %t : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %k5 = arith.constant 5 : i32
  %k8 = arith.constant 8 : i32
  %k9 = arith.constant 9 : i32
  %m = func.call @make(%c4) : (index) -> !m
  %s = func.call @wrap(%m) : (!m) -> tensor<2xi32>
  %u = tensor.insert %k9 into %s[%c0] : tensor<2xi32>
  %a = tensor.extract %u[%c0] : tensor<2xi32>
  vector.print %a : i32
  func.call @print_first(%m) : (!m) -> ()
  %g = func.call @global() : () -> !t
  %h = linalg.fill ins(%k8 : i32) outs(%g : !t) -> !t
  %b = tensor.extract %h[%c0] : !t
  vector.print %b : i32
  %d = memref.get_global @data : !m
  func.call @print_first(%d) : (!m) -> ()
  %old = func.call @global() : () -> !t
  memref.store %k5, %d[%c0] : !m
  %c = tensor.extract %old[%c0] : !t
  vector.print %c : i32
  return
}
// EXPECT: 9
// EXPECT: 4
// EXPECT: 8
// EXPECT: 3
// EXPECT: 3
