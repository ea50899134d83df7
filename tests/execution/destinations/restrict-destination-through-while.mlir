// A while loop starts in the out-parameter and stays there.
// PASSES: --bufd-default
// OUTPUT-LACKS: memref\.copy
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @kernel(%ma: !m, %mb: !m, %n: index, %condition: i1) attributes {no_inline} {
  %b = bufferization.to_tensor %mb restrict : !m to !t
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %init_empty = tensor.empty() : !t
  %init = linalg.add ins(%b, %b : !t, !t) outs(%init_empty : !t) -> !t
  %r:2 = scf.while (%t = %init, %i = %c0) : (!t, index) -> (!t, index) {
    %continue = arith.cmpi slt, %i, %n : index
    scf.condition(%continue) %t, %i : !t, index
  } do {
  ^bb0(%t: !t, %i: index):
    %s_empty = tensor.empty() : !t
    %s = linalg.add ins(%t, %b : !t, !t) outs(%s_empty : !t) -> !t
    %next = arith.addi %i, %c1 : index
    scf.yield %s, %next : !t, index
  }
  bufferization.materialize_in_destination %r#0 in restrict writable %ma : (!t, !m) -> ()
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
// EXPECT: 20 22 24 26
// EXPECT: 10 11 12 13
// EXPECT: 50 55 60 65
// EXPECT: 10 11 12 13
