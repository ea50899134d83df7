// Each iteration replaces another tile of the same tensor, and must not see the tile of the iteration before.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %t = tensor.splat %k1 : tensor<4xi32>
  scf.for %i = %c0 to %c4 step %c2 {
    %s = tensor.extract_slice %t[%i] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %f = linalg.fill ins(%k7 : i32) outs(%s : tensor<2xi32>) -> tensor<2xi32>
    %u = tensor.insert_slice %f into %t[%i] [2] [1] : tensor<2xi32> into tensor<4xi32>
    %p1 = tensor.extract %u[%c0] : tensor<4xi32>
    vector.print %p1 : i32
    %p2 = tensor.extract %u[%c2] : tensor<4xi32>
    vector.print %p2 : i32
  }
  return
}
// EXPECT: 7
// EXPECT: 1
// EXPECT: 1
// EXPECT: 7
