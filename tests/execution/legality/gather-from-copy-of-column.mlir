// vector.gather needs unit stride, so the copy of the column stays.
!t = tensor<4xi32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %k42 = arith.constant 42 : i32
  %k99 = arith.constant 99 : i32
  %t = tensor.from_elements %k0, %k1, %k7, %k1, %k42, %k1, %k99, %k1 : tensor<4x2xi32>
  %column = tensor.extract_slice %t[0, 0] [4, 1] [1, 1] : tensor<4x2xi32> to !t
  %e = tensor.empty() : !t
  %copy = linalg.transpose ins(%column : !t) outs(%e : !t) permutation = [0]
  %indices = arith.constant dense<[1, 3]> : vector<2xi32>
  %mask = arith.constant dense<true> : vector<2xi1>
  %fallback = arith.constant dense<0> : vector<2xi32>
  %gathered = vector.gather %copy[%c0] [%indices], %mask, %fallback : !t, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  %v = vector.extract %gathered[1] : i32 from vector<2xi32>
  vector.print %v : i32
  return
}
// EXPECT: 99
