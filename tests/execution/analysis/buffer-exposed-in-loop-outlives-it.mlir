// The memref of a carried tensor leaves the loop, so an update of the loop's result must not change it.
!m = memref<2xi32>
!t = tensor<2xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %k8 = arith.constant 8 : i32
  %t = tensor.splat %k3 : !t
  %initial = memref.alloca() : !m
  %r:2 = scf.for %i = %c0 to %c2 step %c1 iter_args(%carried = %t, %last = %initial) -> (!t, !m) {
    %m = bufferization.to_buffer %carried read_only : !t to !m
    scf.yield %carried, %m : !t, !m
  }
  %u = tensor.insert %k8 into %r#0[%c0] : !t
  %new = tensor.extract %u[%c0] : !t
  %old = memref.load %r#1[%c0] : !m
  vector.print %new : i32
  vector.print %old : i32
  return
}
// EXPECT: 8
// EXPECT: 3
