// The destination reaches the materialization through a fill, a reshape, a loop and a conditional.
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @make(%i: index) -> !m {
  %x = arith.index_cast %i : index to i32
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func @run(%m: !m, %c: i1, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k5 = arith.constant 5 : i32
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  %z = linalg.fill ins(%k0 : i32) outs(%t : !t) -> !t
  %l = scf.for %i = %c0 to %n step %c1 iter_args(%a = %z) -> !t {
    %u = tensor.insert %k5 into %a[%i] : !t
    scf.yield %u : !t
  }
  %b = scf.if %c -> !t {
    %u = linalg.add ins(%l, %l : !t, !t) outs(%l : !t) -> !t
    scf.yield %u : !t
  } else {
    scf.yield %l : !t
  }
  %x = tensor.expand_shape %b [[0, 1]] output_shape [2, 2] : !t into tensor<2x2xi32>
  %row = tensor.extract_slice %x[1, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
  %s = arith.constant dense<[7, 8]> : tensor<2xi32>
  %r = bufferization.materialize_in_destination %s in %row : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %true = arith.constant true
  %m = func.call @make(%c4) : (index) -> !m
  func.call @run(%m, %true, %c1) : (!m, i1, index) -> ()
  %v = memref.load %m[%c3] : !m
  vector.print %v : i32
  return
}
// EXPECT: 8
