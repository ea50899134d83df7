// Both branches compute in the out-parameter.
// PASSES: "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" --buffer-results-to-out-params=hoist-static-allocs --buffer-deallocation-pipeline
// OUTPUT-LACKS: memref\.copy
!t = tensor<4xi32>
func.func private @kernel(%a: !t, %condition: i1) -> !t attributes {no_inline} {
  %r = scf.if %condition -> !t {
    %s_empty = tensor.empty() : !t
    %s = linalg.add ins(%a, %a : !t, !t) outs(%s_empty : !t) -> !t
    scf.yield %s : !t
  } else {
    %s_empty = tensor.empty() : !t
    %s = linalg.mul ins(%a, %a : !t, !t) outs(%s_empty : !t) -> !t
    scf.yield %s : !t
  }
  return %r : !t
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %true = arith.constant true
  %false = arith.constant false
  %a = call @make_ramp(%k1) : (i32) -> !t
  %b = call @kernel(%a, %true) : (!t, i1) -> !t
  call @print(%b) : (!t) -> ()
  %c = call @kernel(%b, %false) : (!t, i1) -> !t
  call @print(%c) : (!t) -> ()
  return
}
func.func private @print(%t: !t) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %x = tensor.extract %t[%i] : !t
    vector.print %x : i32
  }
  return
}
func.func private @make_ramp(%base: i32) -> !t attributes {no_inline} {
  %t = tensor.generate {
  ^bb0(%i: index):
    %offset = arith.index_cast %i : index to i32
    %x = arith.addi %base, %offset : i32
    tensor.yield %x : i32
  } : !t
  return %t : !t
}
// EXPECT: 2 4 6 8
// EXPECT: 4 16 36 64
