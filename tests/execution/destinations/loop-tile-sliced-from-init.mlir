// A tiled loop slices each accumulator tile from the loop's init instead of its iter_arg. The tiles are disjoint, so no copy is needed.
// PASSES: --bufd-default
func.func @kernel(%t: tensor<8xi32>, %x: tensor<8xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %r = scf.for %i = %c0 to %c8 step %c2 iter_args(%acc = %t) -> (tensor<8xi32>) {
    %tile = tensor.extract_slice %t[%i] [2] [1] : tensor<8xi32> to tensor<2xi32>
    %in = tensor.extract_slice %x[%i] [2] [1] : tensor<8xi32> to tensor<2xi32>
    %d = linalg.add ins(%tile, %in : tensor<2xi32>, tensor<2xi32>) outs(%tile : tensor<2xi32>) -> tensor<2xi32>
    %u = tensor.insert_slice %d into %acc[%i] [2] [1] : tensor<2xi32> into tensor<8xi32>
    scf.yield %u : tensor<8xi32>
  }
  func.call @print_8(%r) : (tensor<8xi32>) -> ()
  return
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %k10 = arith.constant 10 : i32
  %a = func.call @make_ramp_8(%k1) : (i32) -> tensor<8xi32>
  %b = func.call @make_ramp_8(%k10) : (i32) -> tensor<8xi32>
  func.call @kernel(%a, %b) : (tensor<8xi32>, tensor<8xi32>) -> ()
  return
}

func.func private @make_ramp_8(%base: i32) -> tensor<8xi32> attributes {no_inline} {
  %t = tensor.generate {
  ^bb0(%i0: index):
    %linear = affine.apply affine_map<(d0) -> (d0)>(%i0)
    %offset = arith.index_cast %linear : index to i32
    %v = arith.addi %base, %offset : i32
    tensor.yield %v : i32
  } : tensor<8xi32>
  return %t : tensor<8xi32>
}

func.func private @print_8(%t: tensor<8xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = tensor.dim %t, %c0 : tensor<8xi32>
  scf.for %i0 = %c0 to %size0 step %c1 {
    %v = tensor.extract %t[%i0] : tensor<8xi32>
    vector.print %v : i32
  }
  return
}

// EXPECT: 11
// EXPECT: 13
// EXPECT: 15
// EXPECT: 17
// EXPECT: 19
// EXPECT: 21
// EXPECT: 23
// EXPECT: 25
// OUTPUT-LACKS: memref\.copy
