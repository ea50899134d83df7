// The destination reaches materialize_in_destination through a fill and a loop.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i32
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %cleared = linalg.fill ins(%k0 : i32) outs(%t : !t) -> !t
  %first = tensor.extract %cleared[%c0] : !t
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%carried = %cleared) -> !t {
    %sum = arith.addi %first, %k99 : i32
    %values = tensor.splat %sum : !t
    %next = bufferization.materialize_in_destination %values in %carried : (!t, !t) -> !t
    scf.yield %next : !t
  }
  %v1 = memref.load %m[%c1] : !m
  vector.print %v1 : i32
  return
}
// EXPECT: 99
