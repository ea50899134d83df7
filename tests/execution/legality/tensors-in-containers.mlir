// The buffer of a tensor is stored in a container, and read after the tensor is updated and dead.
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %cell = memref.alloca() : memref<!m>
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %k1) -> i32 {
    %t = tensor.splat %x : !t
    %b = bufferization.to_buffer %t read_only : !t to !m
    memref.store %b, %cell[] : memref<!m>
    %u = linalg.add ins(%t, %t : !t, !t) outs(%t : !t) -> !t
    %v = tensor.extract %u[%c0] : !t
    scf.yield %v : i32
  }
  %l = memref.load %cell[] : memref<!m>
  %s = bufferization.to_tensor %l restrict : !m to !t
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%s : !t) outs(%e : !t) -> !t
  %l2 = memref.load %cell[] : memref<!m>
  func.call @print_first(%l2) : (!m) -> ()
  %v = tensor.extract %copy[%c0] : !t
  vector.print %v : i32
  vector.print %r : i32
  return
}
// EXPECT: 2
// EXPECT: 2
// EXPECT: 4
