// The indices cross a row of a tile, and step through a column.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]> : tensor<3x3xi32>
  %indices = arith.constant dense<[1, 2]> : vector<2xi32>
  %mask = arith.constant dense<true> : vector<2xi1>
  %zeros = arith.constant dense<0> : vector<2xi32>
  %tile = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<3x3xi32> to tensor<2x2xi32>
  %v = vector.gather %tile[%c0, %c0] [%indices], %mask, %zeros : tensor<2x2xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  %second = vector.extract %v[1] : i32 from vector<2xi32>
  vector.print %second : i32
  %u = tensor.insert %second into %t[%c0, %c0] : tensor<3x3xi32>
  %column = tensor.extract_slice %u[0, 1] [3, 1] [1, 1] : tensor<3x3xi32> to tensor<3xi32>
  %s = vector.scatter %column[%c0] [%indices], %mask, %v : tensor<3xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> -> tensor<3xi32>
  %r = tensor.insert_slice %s into %u[0, 1] [3, 1] [1, 1] : tensor<3xi32> into tensor<3x3xi32>
  %x = tensor.extract %r[%c1, %c1] : tensor<3x3xi32>
  vector.print %x : i32
  return
}
// EXPECT: 4
// EXPECT: 2
