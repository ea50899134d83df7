// Loops of each kind run no iteration, and their bodies allocate a negative size or divide by zero.
!t = tensor<4xi32>
memref.global "private" @zero : memref<index> = dense<0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %g = memref.get_global @zero : memref<index>
  %n = memref.load %g[] : memref<index>
  %neg = arith.subi %n, %c1 : index
  %t = tensor.splat %k1 : !t
  %r = scf.forall (%i) in (%n) shared_outs(%s = %t) -> !t {
    %a = tensor.splat %k2[%neg] : tensor<?xi32>
    %p = tensor.extract_slice %a[0] [1] [1] : tensor<?xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %p into %s[%i] [1] [1] : tensor<1xi32> into !t
    }
  }
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %q = arith.divui %c8, %n : index
    %a = tensor.splat %k2[%q] : tensor<?xi32>
    %v = tensor.extract %a[%i] : tensor<?xi32>
    vector.print %v : i32
  }
  %w:2 = scf.while (%i = %c0, %a = %r) : (index, !t) -> (index, !t) {
    %c = arith.cmpi ult, %i, %n : index
    scf.condition(%c) %i, %a : index, !t
  } do {
  ^bb0(%i: index, %a: !t):
    %b = tensor.splat %k2[%neg] : tensor<?xi32>
    %v = tensor.extract %b[%i] : tensor<?xi32>
    %u = tensor.insert %v into %a[%i] : !t
    %j = arith.addi %i, %c1 : index
    scf.yield %j, %u : index, !t
  }
  %o = scf.for %i = %c0 to %c2 step %c1 iter_args(%x = %k0) -> i32 {
    %y = scf.for %j = %c0 to %n step %c1 iter_args(%z = %x) -> i32 {
      %b = tensor.splat %z[%neg] : tensor<?xi32>
      %b2 = tensor.insert %k1 into %b[%i] : tensor<?xi32>
      %v = tensor.extract %b2[%j] : tensor<?xi32>
      scf.yield %v : i32
    }
    scf.yield %y : i32
  }
  %v = tensor.extract %w#1[%c0] : !t
  vector.print %v : i32
  vector.print %o : i32
  return
}
// EXPECT: 1
// EXPECT: 0
