!t = tensor<4xi32>
#id = affine_map<(i) -> (i)>
#back = affine_map<(i) -> (3 - i)>
func.func @run(%n: index) -> (!t, !t) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %e = tensor.empty() : !t
  %one = linalg.fill ins(%k1 : i32) outs(%e : !t) -> !t
  %kept = tensor.from_elements %k1, %k2, %k3, %k4 : !t
  cf.br ^head(%c0, %one : index, !t)
^exit:
  %last = linalg.mul ins(%acc, %kept : !t, !t) outs(%e : !t) -> !t
  %more = linalg.add ins(%last, %one : !t, !t) outs(%e : !t) -> !t
  return %more, %acc : !t, !t
^head(%i: index, %acc: !t):
  %go = arith.cmpi ult, %i, %n : index
  cf.cond_br %go, ^body, ^exit
^body:
  %a = linalg.add ins(%acc, %kept : !t, !t) outs(%e : !t) -> !t
  %b = linalg.generic {indexing_maps = [#back, #id], iterator_types = ["parallel"]} ins(%a : !t) outs(%one : !t) {
  ^bb0(%x: i32, %y: i32):
    %z = arith.addi %x, %y : i32
    linalg.yield %z : i32
  } -> !t
  %c = linalg.sub ins(%b, %acc : !t, !t) outs(%e : !t) -> !t
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %c : index, !t)
}
func.func private @show(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    vector.print %x : i32
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %none:2 = call @run(%c0) : (index) -> (!t, !t)
  %two:2 = call @run(%c2) : (index) -> (!t, !t)
  %a = linalg.add ins(%none#0, %none#1 : !t, !t) outs(%none#0 : !t) -> !t
  %b = linalg.add ins(%two#0, %two#1 : !t, !t) outs(%two#1 : !t) -> !t
  %a_shown = tensor.cast %a : tensor<4xi32> to tensor<?xi32>
  func.call @show(%a_shown) : (tensor<?xi32>) -> ()
  %b_shown = tensor.cast %b : tensor<4xi32> to tensor<?xi32>
  func.call @show(%b_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 3 4 5 6 5 10 17 26
