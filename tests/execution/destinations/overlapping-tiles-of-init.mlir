// A tile of the init differs from the tile of the iter_arg, which the last iteration wrote.
!t = tensor<4xi32>
func.func private @kernel(%a: !t, %condition: i1) -> !t attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %step = arith.constant 1 : index
  %end = arith.constant 3 : index
  %r = scf.for %i = %c0 to %end step %step iter_args(%t = %a) -> !t {
    %tile = tensor.extract_slice %a[%i] [2] [1] : !t to tensor<2xi32>
    %sum = linalg.add ins(%tile, %tile : tensor<2xi32>, tensor<2xi32>) outs(%tile : tensor<2xi32>) -> tensor<2xi32>
    %u = tensor.insert_slice %sum into %t[%i] [2] [1] : tensor<2xi32> into !t
    scf.yield %u : !t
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
// EXPECT: 4 8 12 16
