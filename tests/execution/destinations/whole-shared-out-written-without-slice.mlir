// A one-iteration scf.forall with a mapping writes its whole shared output without an extract_slice.
// PASSES: --bufd-default
func.func @kernel(%t: tensor<4xi32>, %v: i32) {
  %r = scf.forall (%i) in (1) shared_outs(%o = %t) -> (tensor<4xi32>) {
    %f = linalg.fill ins(%v : i32) outs(%o : tensor<4xi32>) -> tensor<4xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %f into %o[%i] [4] [1] : tensor<4xi32> into tensor<4xi32>
    }
  } {mapping = [#gpu.thread<linear_dim_0>]}
  func.call @print_4(%r) : (tensor<4xi32>) -> ()
  return
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %k6 = arith.constant 6 : i32
  %a = func.call @make_ramp_4(%k1) : (i32) -> tensor<4xi32>
  func.call @kernel(%a, %k6) : (tensor<4xi32>, i32) -> ()
  return
}

func.func private @make_ramp_4(%base: i32) -> tensor<4xi32> attributes {no_inline} {
  %t = tensor.generate {
  ^bb0(%i0: index):
    %linear = affine.apply affine_map<(d0) -> (d0)>(%i0)
    %offset = arith.index_cast %linear : index to i32
    %v = arith.addi %base, %offset : i32
    tensor.yield %v : i32
  } : tensor<4xi32>
  return %t : tensor<4xi32>
}

func.func private @print_4(%t: tensor<4xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = tensor.dim %t, %c0 : tensor<4xi32>
  scf.for %i0 = %c0 to %size0 step %c1 {
    %v = tensor.extract %t[%i0] : tensor<4xi32>
    vector.print %v : i32
  }
  return
}

// EXPECT: 6
// EXPECT: 6
// EXPECT: 6
// EXPECT: 6
// OUTPUT-LACKS: memref\.copy
