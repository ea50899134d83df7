// The second update reads the old contents of the first destination, and can run first.
// PASSES: --bufd-default
// OUTPUT-LACKS: memref\.copy
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @kernel(%ma: !m, %mb: !m, %n: index, %condition: i1) attributes {no_inline} {
  %a = bufferization.to_tensor %ma restrict writable : !m to !t
  %b = bufferization.to_tensor %mb restrict writable : !m to !t
  %a2_empty = tensor.empty() : !t
  %a2 = linalg.add ins(%a, %a : !t, !t) outs(%a2_empty : !t) -> !t
  %b2_empty = tensor.empty() : !t
  %b2 = linalg.add ins(%a, %b : !t, !t) outs(%b2_empty : !t) -> !t
  bufferization.materialize_in_destination %a2 in writable %ma : (!t, !m) -> ()
  bufferization.materialize_in_destination %b2 in writable %mb : (!t, !m) -> ()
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
// EXPECT: 2 4 6 8
// EXPECT: 11 13 15 17
