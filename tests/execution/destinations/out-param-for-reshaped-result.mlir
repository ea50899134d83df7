// The result is a collapse_shape of a static allocation. With hoist-static-allocs the function can compute in the out parameter: no allocation, no copy.
// PASSES: "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" --buffer-results-to-out-params=hoist-static-allocs --buffer-deallocation-pipeline
func.func private @kernel(%x: tensor<2x2xi32>) -> tensor<4xi32> attributes {no_inline} {
  %e = tensor.empty() : tensor<2x2xi32>
  %s = linalg.add ins(%x, %x : tensor<2x2xi32>, tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) -> tensor<2x2xi32>
  %flat = tensor.collapse_shape %s [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  return %flat : tensor<4xi32>
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %a = func.call @make_ramp_2x2(%k1) : (i32) -> tensor<2x2xi32>
  %r = func.call @kernel(%a) : (tensor<2x2xi32>) -> tensor<4xi32>
  func.call @print_4(%r) : (tensor<4xi32>) -> ()
  return
}

func.func private @make_ramp_2x2(%base: i32) -> tensor<2x2xi32> attributes {no_inline} {
  %t = tensor.generate {
  ^bb0(%i0: index, %i1: index):
    %linear = affine.apply affine_map<(d0, d1) -> ((d0) * 2 + d1)>(%i0, %i1)
    %offset = arith.index_cast %linear : index to i32
    %v = arith.addi %base, %offset : i32
    tensor.yield %v : i32
  } : tensor<2x2xi32>
  return %t : tensor<2x2xi32>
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

// EXPECT: 2
// EXPECT: 4
// EXPECT: 6
// EXPECT: 8
// OUTPUT-LACKS: memref\.copy
