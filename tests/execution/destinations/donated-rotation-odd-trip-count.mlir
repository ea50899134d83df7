// After an odd number of swaps, each result is in the other one's buffer.
!t = tensor<4xi32>
!m = memref<4xi32>
#identity = affine_map<(i) -> (i)>
#reverse = affine_map<(i) -> (3 - i)>
func.func @kernel(%ma: !m, %mb: !m, %n: index, %condition: i1) attributes {no_inline} {
  %a = bufferization.to_tensor %ma restrict writable : !m to !t
  %b = bufferization.to_tensor %mb restrict writable : !m to !t
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 5 : index
  %r:2 = scf.for %i = %c0 to %count step %c1 iter_args(%old = %a, %current = %b) -> (!t, !t) {
    %new_empty = tensor.empty() : !t
    %new = linalg.generic {indexing_maps = [#reverse, #identity, #identity], iterator_types = ["parallel"]}
        ins(%current, %old : !t, !t) outs(%new_empty : !t) {
    ^bb0(%x: i32, %y: i32, %unused: i32):
      %sum = arith.addi %x, %y : i32
      linalg.yield %sum : i32
    } -> !t
    scf.yield %current, %new : !t, !t
  }
  bufferization.materialize_in_destination %r#0 in writable %ma : (!t, !m) -> ()
  bufferization.materialize_in_destination %r#1 in writable %mb : (!t, !m) -> ()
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
// EXPECT: 62 64 66 68
// EXPECT: 109 106 103 100
