// The producer has another shape than the out-parameter.
// PASSES: --bufd-default
// OUTPUT-LACKS: memref\.copy
!t = tensor<4xi32>
!m = memref<4xi32>
func.func @kernel(%ma: !m, %mb: !m, %n: index, %condition: i1) attributes {no_inline} {
  %b = bufferization.to_tensor %mb restrict : !m to !t
  %square = tensor.expand_shape %b [[0, 1]] output_shape [2, 2] : !t into tensor<2x2xi32>
  %empty = tensor.empty() : tensor<2x2xi32>
  %transposed = linalg.transpose ins(%square : tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>) permutation = [1, 0]
  %r = tensor.collapse_shape %transposed [[0, 1]] : tensor<2x2xi32> into !t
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
// EXPECT: 10 12 11 13
// EXPECT: 10 11 12 13
