// The loop starts from two overlapping slices, and from one of them twice.
// AT-MOST: default allocs=12
!t = tensor<4xi32>
#identity = affine_map<(i) -> (i)>
#reverse = affine_map<(i) -> (3 - i)>
func.func @kernel(%a: !t, %b: !t, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %wide = tensor.concat dim(0) %a, %b : (!t, !t) -> tensor<8xi32>
  %left = tensor.extract_slice %wide[1] [4] [1] : tensor<8xi32> to !t
  %right = tensor.extract_slice %wide[3] [4] [1] : tensor<8xi32> to !t
  %r:4 = scf.while (%t0 = %left, %t1 = %right, %t2 = %left, %i = %c0) : (!t, !t, !t, index) -> (!t, !t, !t, index) {
    %continue = arith.cmpi slt, %i, %n : index
    scf.condition(%continue) %t0, %t1, %t2, %i : !t, !t, !t, index
  } do {
  ^bb0(%t0: !t, %t1: !t, %t2: !t, %i: index):
    %new_empty = tensor.empty() : !t
    %new = linalg.generic {indexing_maps = [#reverse, #identity, #identity], iterator_types = ["parallel"]}
        ins(%t2, %t0 : !t, !t) outs(%new_empty : !t) {
    ^bb0(%x: i32, %y: i32, %unused: i32):
      %sum = arith.addi %x, %y : i32
      linalg.yield %sum : i32
    } -> !t
    %next = arith.addi %i, %c1 : index
    scf.yield %t1, %t2, %new, %next : !t, !t, !t, index
  }
  call @print(%r#0) : (!t) -> ()
  call @print(%r#1) : (!t) -> ()
  call @print(%r#2) : (!t) -> ()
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
// EXPECT: 2 3 4 10
// EXPECT: 4 10 11 12
// EXPECT: 2 3 4 10
// EXPECT: 574 442 440 558
// EXPECT: 826 647 648 834
// EXPECT: 1212 948 949 1220
