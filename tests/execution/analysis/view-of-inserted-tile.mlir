// A slice of a tile is read after the tile is reinserted; no copy is needed.
// AT-MOST: upstream allocs=1
func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %t = tensor.splat %k1 : tensor<8xi32>
  %s = tensor.extract_slice %t[2] [4] [1] : tensor<8xi32> to tensor<4xi32>
  %f = linalg.fill ins(%k7 : i32) outs(%s : tensor<4xi32>) -> tensor<4xi32>
  %u = tensor.insert_slice %f into %t[2] [4] [1] : tensor<4xi32> into tensor<8xi32>
  %half = tensor.extract_slice %f[0] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %p1 = tensor.extract %half[%c1] : tensor<2xi32>
  vector.print %p1 : i32
  %p2 = tensor.extract %u[%c1] : tensor<8xi32>
  vector.print %p2 : i32
  %p3 = tensor.extract %u[%c2] : tensor<8xi32>
  vector.print %p3 : i32
  return
}
// EXPECT: 7
// EXPECT: 1
// EXPECT: 7
