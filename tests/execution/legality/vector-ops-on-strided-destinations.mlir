// A gather and a scatter read and update columns of a matrix.
!t = tensor<4xi32>
func.func private @pick(%t: !t) -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %idx = arith.constant dense<[1, 3]> : vector<2xi32>
  %mask = arith.constant dense<true> : vector<2xi1>
  %pass = arith.constant dense<0> : vector<2xi32>
  %g = vector.gather %t[%c0] [%idx], %mask, %pass : !t, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  %s = vector.reduction <add>, %g : vector<2xi32> into i32
  return %s : i32
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %t = arith.constant dense<[[1, 2], [3, 4], [5, 6], [7, 8]]> : tensor<4x2xi32>
  %col = tensor.extract_slice %t[0, 1] [4, 1] [1, 1] : tensor<4x2xi32> to !t
  %s = func.call @pick(%col) : (!t) -> i32
  vector.print %s : i32
  %idx = arith.constant dense<[1, 3]> : vector<2xi32>
  %mask = arith.constant dense<true> : vector<2xi1>
  %vals = arith.constant dense<[50, 60]> : vector<2xi32>
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %t) -> tensor<4x2xi32> {
    %c = tensor.extract_slice %a[0, %i] [4, 1] [1, 1] : tensor<4x2xi32> to !t
    %w = vector.scatter %c[%c0] [%idx], %mask, %vals : !t, vector<2xi32>, vector<2xi1>, vector<2xi32> -> !t
    %n = tensor.insert_slice %w into %a[0, %i] [4, 1] [1, 1] : !t into tensor<4x2xi32>
    scf.yield %n : tensor<4x2xi32>
  }
  %v = tensor.extract %r[%c3, %c1] : tensor<4x2xi32>
  %w = tensor.extract %r[%c2, %c1] : tensor<4x2xi32>
  vector.print %v : i32
  vector.print %w : i32
  return
}
// EXPECT: 12
// EXPECT: 60
// EXPECT: 6
