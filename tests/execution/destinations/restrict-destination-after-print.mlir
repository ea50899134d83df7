// An earlier side effect does not prevent a loop from running in the out-parameter.
// PASSES: --bufd-default
// OUTPUT-LACKS: memref\.copy
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @kernel(%ma: !m, %mb: !m, %n: index, %condition: i1) attributes {no_inline} {
  vector.print %n : index
  %b = bufferization.to_tensor %mb restrict : !m to !t
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %init_empty = tensor.empty() : !t
  %init = linalg.add ins(%b, %b : !t, !t) outs(%init_empty : !t) -> !t
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %init) -> !t {
    %s_empty = tensor.empty() : !t
    %s = linalg.add ins(%t, %b : !t, !t) outs(%s_empty : !t) -> !t
    scf.yield %s : !t
  }
  bufferization.materialize_in_destination %r in restrict writable %ma : (!t, !m) -> ()
  return
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %k10 = arith.constant 10 : i32
  %ma = memref.alloc() : !m
  %mb = memref.alloc() : !m
  %n0 = arith.constant 0 : index
  %condition0 = arith.constant true
  call @store_ramp(%ma, %k1) : (!m, i32) -> ()
  call @store_ramp(%mb, %k10) : (!m, i32) -> ()
  call @kernel(%ma, %mb, %n0, %condition0) : (!m, !m, index, i1) -> ()
  call @print(%ma) : (!m) -> ()
  call @print(%mb) : (!m) -> ()
  %n1 = arith.constant 3 : index
  %condition1 = arith.constant true
  call @store_ramp(%ma, %k1) : (!m, i32) -> ()
  call @store_ramp(%mb, %k10) : (!m, i32) -> ()
  call @kernel(%ma, %mb, %n1, %condition1) : (!m, !m, index, i1) -> ()
  call @print(%ma) : (!m) -> ()
  call @print(%mb) : (!m) -> ()
  return
}
func.func private @store_ramp(%m: !m, %base: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %offset = arith.index_cast %i : index to i32
    %x = arith.addi %base, %offset : i32
    memref.store %x, %m[%i] : !m
  }
  return
}
func.func private @print(%m: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %x = memref.load %m[%i] : !m
    vector.print %x : i32
  }
  return
}
// EXPECT: 0
// EXPECT: 20 22 24 26
// EXPECT: 10 11 12 13
// EXPECT: 3
// EXPECT: 50 55 60 65
// EXPECT: 10 11 12 13
