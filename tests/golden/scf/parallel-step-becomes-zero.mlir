// RUN: --bufd-inline --verify-each
// RUN: --canonicalize=max-iterations=1 --verify-each
func.func private @sum(%t: tensor<4xf32>, %run: i1, %step: index, %zero: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r = scf.if %run -> f32 {
    %total = scf.parallel (%i) = (%c0) to (%c4) step (%step) init (%zero) -> f32 {
      %x = tensor.extract %t[%i] : tensor<4xf32>
      scf.reduce(%x : f32) {
      ^bb0(%a: f32, %b: f32):
        %both = arith.addf %a, %b : f32
        scf.reduce.return %both : f32
      }
    }
    scf.yield %total : f32
  } else {
    scf.yield %zero : f32
  }
  return %r : f32
}

func.func @through_a_call(%t: tensor<4xf32>, %run: i1, %zero: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %r = call @sum(%t, %run, %c0, %zero) : (tensor<4xf32>, i1, index, f32) -> f32
  return %r : f32
}

func.func @through_a_branch(%run: i1, %n: index, %m: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  cf.cond_br %run, ^loop(%c0 : index), ^end
^loop(%step: index):
  scf.parallel (%i) = (%c0) to (%n) step (%step) {
    memref.store %i, %m[%i] : memref<?xindex>
  }
  cf.br ^end
^end:
  return
}
