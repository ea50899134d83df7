// A reshape and a scatter need contiguous copies of a strided destination. The materialization must still reach it.
!m = memref<2x3xi32>
!tile = memref<2x2xi32, strided<[3, 1]>>
memref.global "private" @data : !m = dense<[[1, 2, 3], [4, 5, 6]]>
func.func @fill_collapsed(%m: !tile, %x: i32) {
  %t = bufferization.to_tensor %m restrict writable : !tile to tensor<2x2xi32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %values = tensor.splat %x : tensor<4xi32>
  %r = bufferization.materialize_in_destination %values in %flat : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return
}
func.func @scatter_then_fill_row(%m: !tile, %x: i32) {
  %c0 = arith.constant 0 : index
  %indices = arith.constant dense<0> : vector<1xi32>
  %mask = arith.constant dense<true> : vector<1xi1>
  %t = bufferization.to_tensor %m restrict writable : !tile to tensor<2x2xi32>
  %s = vector.scatter %t[%c0, %c0] [%indices], %mask, %indices : tensor<2x2xi32>, vector<1xi32>, vector<1xi1>, vector<1xi32> -> tensor<2x2xi32>
  %row = tensor.extract_slice %s[1, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
  %values = tensor.splat %x : tensor<2xi32>
  %r = bufferization.materialize_in_destination %values in %row : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %k9 = arith.constant 9 : i32
  %m = memref.get_global @data : !m
  %tile = memref.subview %m[0, 0] [2, 2] [1, 1] : !m to !tile
  call @fill_collapsed(%tile, %k7) : (!tile, i32) -> ()
  %a = memref.load %m[%c1, %c1] : !m
  vector.print %a : i32
  call @scatter_then_fill_row(%tile, %k9) : (!tile, i32) -> ()
  %b = memref.load %m[%c1, %c1] : !m
  vector.print %b : i32
  return
}
// EXPECT: 7
// EXPECT: 9
