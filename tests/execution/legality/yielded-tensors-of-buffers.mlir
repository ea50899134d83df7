// Tensors of local buffers leave a while loop, a switch and a branch, and a private function returns one.
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @make(%i: index) -> !m {
  %x = arith.index_cast %i : index to i32
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func private @pick(%n: index) -> !t attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %k0 = arith.constant 0 : i32
  %z = tensor.splat %k0 : !t
  %w:2 = scf.while (%i = %c0, %a = %z) : (index, !t) -> (index, !t) {
    %m = func.call @make(%i) : (index) -> !m
    %t = bufferization.to_tensor %m restrict : !m to !t
    %c = arith.cmpi ult, %i, %n : index
    scf.condition(%c) %i, %t : index, !t
  } do {
  ^bb0(%i: index, %a: !t):
    %j = arith.addi %i, %c1 : index
    scf.yield %j, %a : index, !t
  }
  %s = scf.index_switch %n -> !t
  case 1 {
    %m = func.call @make(%c7) : (index) -> !m
    %t = bufferization.to_tensor %m restrict writable : !m to !t
    scf.yield %t : !t
  }
  default {
    scf.yield %w#1 : !t
  }
  return %s : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    %t = func.call @pick(%i) : (index) -> !t
    %v = tensor.extract %t[%c0] : !t
    vector.print %v : i32
  }
  return
}
// EXPECT: 0
// EXPECT: 7
// EXPECT: 2
