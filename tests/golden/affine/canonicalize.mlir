// RUN: --canonicalize --allow-unregistered-dialect
// REFERENCE: valid

func.func @indices(%n: index) {
  %c5 = arith.constant 5 : index
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 * 3 + s0 floordiv 2)>(%c5)[%c5]
  "use"(%0) : (index) -> ()
  %1 = affine.apply affine_map<(d0)[s0] -> (d0 + s0 - 5)>(%n)[%c5]
  "use"(%1) : (index) -> ()
  %2 = affine.min affine_map<(d0) -> (d0, 3)>(%c5)
  "use"(%2) : (index) -> ()
  %3 = affine.max affine_map<(d0) -> (d0, 3)>(%c5)
  "use"(%3) : (index) -> ()
  %4 = affine.min affine_map<(d0, d1, d2) -> (d0 + 1, d1, d2 * 2)>(%n, %c5, %n)
  "use"(%4) : (index) -> ()
  return
}

func.func @control(%a: f32, %n: index) -> (f32, f32, f32) {
  %c5 = arith.constant 5 : index
  %never = affine.for %i = %c5 to 5 iter_args(%x = %a) -> f32 {
    %y = "never"(%x) : (f32) -> f32
    affine.yield %y : f32
  }
  %once = affine.for %i = 3 to %c5 step 2 iter_args(%x = %a) -> f32 {
    %y = affine.if affine_set<(d0) : (d0 - 3 == 0)>(%i) -> f32 {
      %z = "once"(%i, %x) : (index, f32) -> f32
      affine.yield %z : f32
    } else {
      affine.yield %x : f32
    }
    affine.yield %y : f32
  }
  %fixed = affine.for %i = 0 to %n iter_args(%x = %a) -> f32 {
    affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0)>(%i)[%c5] {
      "late"(%x) : (f32) -> ()
    } else {
    }
    affine.yield %x : f32
  }
  return %never, %once, %fixed : f32, f32, f32
}
