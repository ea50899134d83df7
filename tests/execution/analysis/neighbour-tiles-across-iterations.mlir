// Two slices are disjoint within an iteration, but one iteration writes what the next one reads.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %t = tensor.splat %k1 : tensor<8xi32>
  scf.for %i = %c0 to %c4 step %c2 {
    %j = arith.addi %i, %c2 : index
    %old = tensor.extract_slice %t[%i] [2] [1] : tensor<8xi32> to tensor<2xi32>
    %next = tensor.extract_slice %t[%j] [2] [1] : tensor<8xi32> to tensor<2xi32>
    %f = linalg.fill ins(%k7 : i32) outs(%next : tensor<2xi32>) -> tensor<2xi32>
    %p1 = tensor.extract %old[%c0] : tensor<2xi32>
    vector.print %p1 : i32
    %p2 = tensor.extract %f[%c0] : tensor<2xi32>
    vector.print %p2 : i32
  }
  return
}
// EXPECT: 1
// EXPECT: 7
// EXPECT: 1
// EXPECT: 7
