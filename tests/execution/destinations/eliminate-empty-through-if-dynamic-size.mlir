// Both arms of an scf.if fill a dynamically sized tensor.empty, and the result is inserted into an argument.
// PASSES: --eliminate-empty-tensors --one-shot-bufferize=bufferize-function-boundaries --cse --canonicalize --buffer-deallocation-pipeline
func.func @kernel(%t: tensor<4xi32>, %size: index, %condition: i1) {
  %k7 = arith.constant 7 : i32
  %k8 = arith.constant 8 : i32
  %tile = scf.if %condition -> tensor<?xi32> {
    %e = tensor.empty(%size) : tensor<?xi32>
    %s = linalg.fill ins(%k7 : i32) outs(%e : tensor<?xi32>) -> tensor<?xi32>
    scf.yield %s : tensor<?xi32>
  } else {
    %e = tensor.empty(%size) : tensor<?xi32>
    %p = linalg.fill ins(%k8 : i32) outs(%e : tensor<?xi32>) -> tensor<?xi32>
    scf.yield %p : tensor<?xi32>
  }
  %r = tensor.insert_slice %tile into %t[1] [%size] [1] : tensor<?xi32> into tensor<4xi32>
  func.call @print_4(%r) : (tensor<4xi32>) -> ()
  return
}
func.func @main() {
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %false = arith.constant false
  %a = func.call @make_ramp_4(%k1) : (i32) -> tensor<4xi32>
  func.call @kernel(%a, %c2, %false) : (tensor<4xi32>, index, i1) -> ()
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

// EXPECT: 1
// EXPECT: 8
// EXPECT: 8
// EXPECT: 4
// OUTPUT-LACKS: memref\.copy
