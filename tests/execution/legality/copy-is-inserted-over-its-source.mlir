// The forwarded copy must not become an overlapping memref.copy.
!h = tensor<2xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %k42 = arith.constant 42 : i32
  %t = tensor.from_elements %k1, %k0, %k7, %k0, %k42, %k0 : tensor<3x2xi32>
  %column = tensor.extract_slice %t[0, 0] [2, 1] [1, 1] : tensor<3x2xi32> to !h
  %e = tensor.empty() : !h
  %copy = linalg.transpose ins(%column : !h) outs(%e : !h) permutation = [0]
  %r = tensor.insert_slice %copy into %t[1, 0] [2, 1] [1, 1] : !h into tensor<3x2xi32>
  %v = tensor.extract %r[%c2, %c0] : tensor<3x2xi32>
  vector.print %v : i32
  return
}
// EXPECT: 7
