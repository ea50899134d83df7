// A result is computed in a tensor.empty and then moved to an argument by linalg.copy.
// PASSES: --eliminate-empty-tensors --one-shot-bufferize=bufferize-function-boundaries --cse --canonicalize --buffer-deallocation-pipeline
func.func @kernel(%t: tensor<2xi32>, %x: tensor<2xi32>) {
  %e = tensor.empty() : tensor<2xi32>
  %s = linalg.add ins(%x, %x : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %r = linalg.copy ins(%s : tensor<2xi32>) outs(%t : tensor<2xi32>) -> tensor<2xi32>
  func.call @print_2(%r) : (tensor<2xi32>) -> ()
  return
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %k5 = arith.constant 5 : i32
  %a = func.call @make_ramp_2(%k1) : (i32) -> tensor<2xi32>
  %x = func.call @make_ramp_2(%k5) : (i32) -> tensor<2xi32>
  func.call @kernel(%a, %x) : (tensor<2xi32>, tensor<2xi32>) -> ()
  return
}

func.func private @make_ramp_2(%base: i32) -> tensor<2xi32> attributes {no_inline} {
  %t = tensor.generate {
  ^bb0(%i0: index):
    %linear = affine.apply affine_map<(d0) -> (d0)>(%i0)
    %offset = arith.index_cast %linear : index to i32
    %v = arith.addi %base, %offset : i32
    tensor.yield %v : i32
  } : tensor<2xi32>
  return %t : tensor<2xi32>
}

func.func private @print_2(%t: tensor<2xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = tensor.dim %t, %c0 : tensor<2xi32>
  scf.for %i0 = %c0 to %size0 step %c1 {
    %v = tensor.extract %t[%i0] : tensor<2xi32>
    vector.print %v : i32
  }
  return
}

// EXPECT: 10
// EXPECT: 12
// OUTPUT-LACKS: (memref|linalg)\.copy
