// The loop starts from buffers that the function does not own.
// AT-MOST: default allocs=10
!t = tensor<4xi32>
#identity = affine_map<(i) -> (i)>
#reverse = affine_map<(i) -> (3 - i)>
func.func @kernel(%a: !t, %b: !t, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:3 = scf.while (%t0 = %a, %t1 = %b, %i = %c0) : (!t, !t, index) -> (!t, !t, index) {
    %continue = arith.cmpi slt, %i, %n : index
    scf.condition(%continue) %t0, %t1, %i : !t, !t, index
  } do {
  ^bb0(%t0: !t, %t1: !t, %i: index):
    %new_empty = tensor.empty() : !t
    %new = linalg.generic {indexing_maps = [#reverse, #identity, #identity], iterator_types = ["parallel"]}
        ins(%t0, %t1 : !t, !t) outs(%new_empty : !t) {
    ^bb0(%x: i32, %y: i32, %unused: i32):
      %sum = arith.addi %x, %y : i32
      linalg.yield %sum : i32
    } -> !t
    %next = arith.addi %i, %c1 : index
    scf.yield %t1, %new, %next : !t, !t, index
  }
  call @print(%r#0) : (!t) -> ()
  call @print(%r#1) : (!t) -> ()
  return
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %k10 = arith.constant 10 : i32
  %n0 = arith.constant 0 : index
  %a0 = call @make_ramp(%k1) : (i32) -> !t
  %b0 = call @make_ramp(%k10) : (i32) -> !t
  call @kernel(%a0, %b0, %n0) : (!t, !t, index) -> ()
  %n13 = arith.constant 13 : index
  %a13 = call @make_ramp(%k1) : (i32) -> !t
  %b13 = call @make_ramp(%k10) : (i32) -> !t
  call @kernel(%a13, %b13, %n13) : (!t, !t, index) -> ()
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
// EXPECT: 1 2 3 4
// EXPECT: 10 11 12 13
// EXPECT: 3038 3039 3040 3041
// EXPECT: 4918 4918 4918 4918
