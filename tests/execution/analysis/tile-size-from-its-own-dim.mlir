// A tile is reinserted with a size that is computed in another way than when it was taken; no copy is needed.
// AT-MOST: upstream allocs=1
func.func @patch(%n: index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %t = tensor.splat %k1 : tensor<8xi32>
  %s = tensor.extract_slice %t[2] [%n] [1] : tensor<8xi32> to tensor<?xi32>
  %f = linalg.fill ins(%k7 : i32) outs(%s : tensor<?xi32>) -> tensor<?xi32>
  %size = tensor.dim %f, %c0 : tensor<?xi32>
  %u = tensor.insert_slice %f into %t[2] [%size] [1] : tensor<?xi32> into tensor<8xi32>
  %p1 = tensor.extract %u[%c3] : tensor<8xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %u[%c4] : tensor<8xi32>
  vector.print %p2 : i32
  return
}
func.func @main() {
  %c2 = arith.constant 2 : index
  func.call @patch(%c2) : (index) -> ()
  return
}
// EXPECT: 7
// EXPECT: 1
