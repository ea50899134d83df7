// A callee may exit before a division that gives a slice's offset, and before a read out of bounds.
// MAY-LEAK
func.func private @exit(i32)
memref.global "private" @zero : memref<index> = dense<0>
func.func private @guard(%d: index) {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %k7 = arith.constant 7 : i32
  %z = arith.cmpi eq, %d, %c0 : index
  cf.cond_br %z, ^bad, ^ok
^bad:
  vector.print %k7 : i32
  func.call @exit(%k0) : (i32) -> ()
  cf.br ^ok
^ok:
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %g = memref.get_global @zero : memref<index>
  %d = memref.load %g[] : memref<index>
  %big = tensor.splat %k1 : tensor<8xi32>
  %e = tensor.empty() : tensor<2xi32>
  %f = linalg.fill ins(%k3 : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %u = tensor.insert %k0 into %big[%c0] : tensor<8xi32>
  func.call @guard(%d) : (index) -> ()
  %o = affine.apply affine_map<()[s0] -> (6 floordiv s0)>()[%d]
  %o2 = index.remu %c6, %d
  %r = tensor.insert_slice %f into %u[%o] [2] [1] : tensor<2xi32> into tensor<8xi32>
  %old = tensor.extract %big[%o2] : tensor<8xi32>
  %v = tensor.extract %r[%c1] : tensor<8xi32>
  vector.print %v : i32
  vector.print %old : i32
  return
}
// EXPECT: 7
