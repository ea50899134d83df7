// The loop computes new tensors, so %m keeps its contents while the loop runs.
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k42 = arith.constant 42 : i32
  %m = memref.alloc() : !m
  linalg.fill ins(%k42 : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%carried = %t) -> !t {
    %e = tensor.empty() : !t
    %next = linalg.add ins(%carried, %carried : !t, !t) outs(%e : !t) -> !t
    scf.yield %next : !t
  }
  %r_element = tensor.extract %r[%c0] : !t
  vector.print %r_element : i32
  %v0 = memref.load %m[%c0] : !m
  vector.print %v0 : i32
  return
}
// EXPECT: 168 42
