// Ops that MLIR's lowering does not execute, or not bit for bit.
// EXPECT: ( ( 0.25, 0.5 ), ( 0.75, 0.5 ) )
func.func @main() {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %a = arith.constant dense<[[0.0, 900.0], [1.0986123, 900.0]]> : tensor<2x2xf32>
  %0 = linalg.softmax dimension(0) ins(%a : tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  %1 = vector.transfer_read %0[%c0, %c0], %zero : tensor<2x2xf32>, vector<2x2xf32>
  vector.print %1 : vector<2x2xf32>
  return
}
// -----
// EXPECT: ( ( ( 1, 2 ), ( 4, 5 ) ), ( ( 3, -1 ), ( 6, -1 ) ) )
// EXPECT: ( ( 1, 2, 3 ), ( 4, 5, 6 ) )
func.func @main() {
  %c0 = arith.constant 0 : index
  %padding = arith.constant -1 : i32
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %tiles = tensor.empty() : tensor<2x2x2xi32>
  %packed = linalg.pack %a padding_value(%padding : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1]
      inner_tiles = [2] into %tiles : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %0 = vector.transfer_read %packed[%c0, %c0, %c0], %padding : tensor<2x2x2xi32>, vector<2x2x2xi32>
  vector.print %0 : vector<2x2x2xi32>
  %rows = tensor.empty() : tensor<2x3xi32>
  %unpacked = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %rows
      : tensor<2x2x2xi32> -> tensor<2x3xi32>
  %1 = vector.transfer_read %unpacked[%c0, %c0], %padding : tensor<2x3xi32>, vector<2x3xi32>
  vector.print %1 : vector<2x3xi32>
  return
}
// -----
// EXPECT: ( ( 1, 3, 6 ), ( 4, 9, 15 ) ) ( 6, 15 ) ( ( 10, 11, 13 ), ( 20, 24, 29 ) )
func.func @main() {
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %initial = arith.constant dense<[10, 20]> : vector<2xi32>
  %0:2 = vector.scan <add>, %a, %initial {inclusive = true, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  vector.print %0#0 : vector<2x3xi32>
  vector.print %0#1 : vector<2xi32>
  %1:2 = vector.scan <add>, %a, %initial {inclusive = false, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  vector.print %1#0 : vector<2x3xi32>
  return
}
// -----
// EXPECT: ( 1, -1.125 ) ( 1, -1.25 ) ( 1.125, -1.125 ) ( 1, -1.125 ) ( 1.125, -1.125 ) ( 1, 1.25 )
!narrow = vector<2xf8E4M3FN>
func.func @main() {
  %a = arith.constant dense<[1.0625, -1.15]> : vector<2xf32>
  %0 = arith.truncf %a : vector<2xf32> to !narrow
  vector.print %0 : !narrow
  %1 = arith.truncf %a downward : vector<2xf32> to !narrow
  vector.print %1 : !narrow
  %2 = arith.truncf %a upward : vector<2xf32> to !narrow
  vector.print %2 : !narrow
  %3 = arith.truncf %a toward_zero : vector<2xf32> to !narrow
  vector.print %3 : !narrow
  %4 = arith.truncf %a to_nearest_away : vector<2xf32> to !narrow
  vector.print %4 : !narrow
  %5 = arith.mulf %0, %0 : !narrow
  vector.print %5 : !narrow
  return
}
// -----
// EXPECT: 5 2 1 0.008 1.5
func.func @main() {
  %z = complex.constant [3.0, 4.0] : complex<f64>
  %abs = complex.abs %z : complex<f64>
  vector.print %abs : f64
  %root = complex.sqrt %z : complex<f64>
  %quotient = complex.div %z, %root : complex<f64>
  %re = complex.re %quotient : complex<f64>
  vector.print %re : f64
  %im = complex.im %quotient : complex<f64>
  vector.print %im : f64
  %exponent = arith.constant -3 : i32
  %power = math.fpowi %abs, %exponent : f64, i32
  vector.print %power : f64
  %wide = arith.constant 2.25 : f128
  %wide_root = math.sqrt %wide : f128
  %narrow = arith.truncf %wide_root : f128 to f32
  vector.print %narrow : f32
  return
}
