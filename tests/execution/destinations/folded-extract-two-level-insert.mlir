// One extract_slice is paired with two nested insert_slice ops that name the same elements. No copy is needed.
// PASSES: --bufd-default
func.func @kernel(%t: tensor<2x2x2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %t) -> (tensor<2x2x2xi32>) {
    %plane = tensor.extract_slice %acc[%i, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<2x2x2xi32> to tensor<1x2x2xi32>
    %tile = tensor.extract_slice %acc[%i, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<2x2x2xi32> to tensor<2x2xi32>
    %d = linalg.add ins(%tile, %tile : tensor<2x2xi32>, tensor<2x2xi32>) outs(%tile : tensor<2x2xi32>) -> tensor<2x2xi32>
    %p = tensor.insert_slice %d into %plane[0, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<2x2xi32> into tensor<1x2x2xi32>
    %u = tensor.insert_slice %p into %acc[%i, 0, 0] [1, 2, 2] [1, 1, 1] : tensor<1x2x2xi32> into tensor<2x2x2xi32>
    scf.yield %u : tensor<2x2x2xi32>
  }
  func.call @print_2x2x2(%r) : (tensor<2x2x2xi32>) -> ()
  return
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %a = func.call @make_ramp_2x2x2(%k1) : (i32) -> tensor<2x2x2xi32>
  func.call @kernel(%a) : (tensor<2x2x2xi32>) -> ()
  return
}

func.func private @make_ramp_2x2x2(%base: i32) -> tensor<2x2x2xi32> attributes {no_inline} {
  %t = tensor.generate {
  ^bb0(%i0: index, %i1: index, %i2: index):
    %linear = affine.apply affine_map<(d0, d1, d2) -> (((d0) * 2 + d1) * 2 + d2)>(%i0, %i1, %i2)
    %offset = arith.index_cast %linear : index to i32
    %v = arith.addi %base, %offset : i32
    tensor.yield %v : i32
  } : tensor<2x2x2xi32>
  return %t : tensor<2x2x2xi32>
}

func.func private @print_2x2x2(%t: tensor<2x2x2xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %size0 = tensor.dim %t, %c0 : tensor<2x2x2xi32>
  %size1 = tensor.dim %t, %c1 : tensor<2x2x2xi32>
  %size2 = tensor.dim %t, %c2 : tensor<2x2x2xi32>
  scf.for %i0 = %c0 to %size0 step %c1 {
    scf.for %i1 = %c0 to %size1 step %c1 {
      scf.for %i2 = %c0 to %size2 step %c1 {
        %v = tensor.extract %t[%i0, %i1, %i2] : tensor<2x2x2xi32>
        vector.print %v : i32
      }
    }
  }
  return
}

// EXPECT: 2
// EXPECT: 4
// EXPECT: 6
// EXPECT: 8
// EXPECT: 10
// EXPECT: 12
// EXPECT: 14
// EXPECT: 16
// OUTPUT-LACKS: memref\.copy
