// A callee loads a view of the memref between a producer and its insertion in the writable tensor.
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
func.func private @peek(%m: memref<2xi32, strided<[1]>>) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : memref<2xi32, strided<[1]>>
  return %v : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %m = func.call @make(%c4) : (index) -> !m
  %h = memref.subview %m[0] [2] [1] : !m to memref<2xi32, strided<[1]>>
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t) -> !t {
    %x = arith.index_cast %i : index to i32
    %e = tensor.empty() : tensor<2xi32>
    %row = linalg.fill ins(%x : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
    %old = func.call @peek(%h) : (memref<2xi32, strided<[1]>>) -> i32
    vector.print %old : i32
    %n = tensor.insert_slice %row into %a[0] [2] [1] : tensor<2xi32> into !t
    scf.yield %n : !t
  }
  %e = tensor.empty() : !t
  %sum = linalg.add ins(%r, %r : !t, !t) outs(%e : !t) -> !t
  %tmp = memref.alloca() : !m
  memref.copy %m, %tmp : !m to !m
  %w = bufferization.materialize_in_destination %sum in %r : (!t, !t) -> !t
  func.call @print_first(%tmp) : (!m) -> ()
  func.call @print_first(%m) : (!m) -> ()
  return
}
// EXPECT: 4
// EXPECT: 0
// EXPECT: 1
// EXPECT: 2
