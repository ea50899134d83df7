// Slices at %i and %i + %n, each of size %n, and slices with interleaved strides, need no copy.
// AT-MOST: upstream allocs=2
func.func @neighbours(%i: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %t = tensor.splat %k1 : tensor<8xi32>
  %j = arith.addi %i, %n : index
  %low = tensor.extract_slice %t[%i] [%n] [1] : tensor<8xi32> to tensor<?xi32>
  %high = tensor.extract_slice %t[%j] [%n] [1] : tensor<8xi32> to tensor<?xi32>
  %f = linalg.fill ins(%k7 : i32) outs(%high : tensor<?xi32>) -> tensor<?xi32>
  %p1 = tensor.extract %low[%c2] : tensor<?xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %f[%c0] : tensor<?xi32>
  vector.print %p2 : i32
  return
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k2 = arith.constant 2 : i32
  %k9 = arith.constant 9 : i32
  func.call @neighbours(%c1, %c3) : (index, index) -> ()
  %t = tensor.splat %k2 : tensor<8xi32>
  %even = tensor.extract_slice %t[0] [4] [2] : tensor<8xi32> to tensor<4xi32>
  %odd = tensor.extract_slice %t[1] [4] [2] : tensor<8xi32> to tensor<4xi32>
  %f = linalg.fill ins(%k9 : i32) outs(%odd : tensor<4xi32>) -> tensor<4xi32>
  %p3 = tensor.extract %even[%c1] : tensor<4xi32>
  vector.print %p3 : i32
  %p4 = tensor.extract %f[%c1] : tensor<4xi32>
  vector.print %p4 : i32
  return
}
// EXPECT: 1
// EXPECT: 7
// EXPECT: 2
// EXPECT: 9
