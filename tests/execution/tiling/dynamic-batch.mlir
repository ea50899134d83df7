// A whole network runs one image at a time, through a concatenation and a pad.
// FIRST: --bufd-tile
// OUTPUT-HAS: memref<1x16x16x2xf32
// OUTPUT-LACKS: \?x18x18x32xf32
func.func @compute(%x: tensor<?x16x16x2xf32>, %first: tensor<1x1x2x16xf32>, %second: tensor<3x3x32x2xf32>) -> (tensor<?x16x16x2xf32>) attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %size = tensor.dim %x, %c0 : tensor<?x16x16x2xf32>
  %features_empty = tensor.empty(%size) : tensor<?x16x16x16xf32>
  %features_init = linalg.fill ins(%zero : f32) outs(%features_empty : tensor<?x16x16x16xf32>) -> tensor<?x16x16x16xf32>
  %features = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%x, %first : tensor<?x16x16x2xf32>, tensor<1x1x2x16xf32>) outs(%features_init : tensor<?x16x16x16xf32>) -> tensor<?x16x16x16xf32>
  %squares_empty = tensor.empty(%size) : tensor<?x16x16x16xf32>
  %squares = linalg.square ins(%features : tensor<?x16x16x16xf32>) outs(%squares_empty : tensor<?x16x16x16xf32>) -> tensor<?x16x16x16xf32>
  %negated_empty = tensor.empty(%size) : tensor<?x16x16x16xf32>
  %negated = linalg.negf ins(%features : tensor<?x16x16x16xf32>) outs(%negated_empty : tensor<?x16x16x16xf32>) -> tensor<?x16x16x16xf32>
  %joined = tensor.concat dim(3) %squares, %negated : (tensor<?x16x16x16xf32>, tensor<?x16x16x16xf32>) -> tensor<?x16x16x32xf32>
  %padded = tensor.pad %joined low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index, %l: index):
    tensor.yield %zero : f32
  } : tensor<?x16x16x32xf32> to tensor<?x18x18x32xf32>
  %result_empty = tensor.empty(%size) : tensor<?x16x16x2xf32>
  %result_init = linalg.fill ins(%zero : f32) outs(%result_empty : tensor<?x16x16x2xf32>) -> tensor<?x16x16x2xf32>
  %result = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%padded, %second : tensor<?x18x18x32xf32>, tensor<3x3x32x2xf32>) outs(%result_init : tensor<?x16x16x2xf32>) -> tensor<?x16x16x2xf32>
  return %result : tensor<?x16x16x2xf32>
}
func.func private @create_input(%count: index) -> tensor<?xf32> attributes {no_inline} {
  %c37 = arith.constant 37 : index
  %scale = arith.constant 0.0137 : f32
  %empty = tensor.empty(%count) : tensor<?xf32>
  %input = linalg.map outs(%empty : tensor<?xf32>) (%init: f32) {
    %index = linalg.index 0 : index
    %square = arith.muli %index, %index : index
    %remainder = arith.remui %square, %c37 : index
    %integer = arith.index_cast %remainder : index to i32
    %float = arith.sitofp %integer : i32 to f32
    %element = arith.mulf %float, %scale : f32
    linalg.yield %element : f32
  }
  return %input : tensor<?xf32>
}
func.func private @print_checksum(%tensor: tensor<?xf32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %seed = arith.constant 1 : i32
  %factor = arith.constant 31 : i32
  %count = tensor.dim %tensor, %c0 : tensor<?xf32>
  %checksum = scf.for %index = %c0 to %count step %c1 iter_args(%hash = %seed) -> i32 {
    %element = tensor.extract %tensor[%index] : tensor<?xf32>
    %bits = arith.bitcast %element : f32 to i32
    %scaled = arith.muli %hash, %factor : i32
    %next = arith.addi %scaled, %bits : i32
    scf.yield %next : i32
  }
  vector.print %checksum : i32
  return
}
func.func private @run(%size: index) attributes {no_inline} {
  %x_row_size = arith.constant 512 : index
  %x_count = arith.muli %size, %x_row_size : index
  %x_flat = call @create_input(%x_count) : (index) -> tensor<?xf32>
  %x = tensor.expand_shape %x_flat [[0, 1, 2, 3]] output_shape [%size, 16, 16, 2] : tensor<?xf32> into tensor<?x16x16x2xf32>
  %first_count = arith.constant 32 : index
  %first_elements = call @create_input(%first_count) : (index) -> tensor<?xf32>
  %first_flat = tensor.cast %first_elements : tensor<?xf32> to tensor<32xf32>
  %first = tensor.expand_shape %first_flat [[0, 1, 2, 3]] output_shape [1, 1, 2, 16] : tensor<32xf32> into tensor<1x1x2x16xf32>
  %second_count = arith.constant 576 : index
  %second_elements = call @create_input(%second_count) : (index) -> tensor<?xf32>
  %second_flat = tensor.cast %second_elements : tensor<?xf32> to tensor<576xf32>
  %second = tensor.expand_shape %second_flat [[0, 1, 2, 3]] output_shape [3, 3, 32, 2] : tensor<576xf32> into tensor<3x3x32x2xf32>
  %result = call @compute(%x, %first, %second) : (tensor<?x16x16x2xf32>, tensor<1x1x2x16xf32>, tensor<3x3x32x2xf32>) -> (tensor<?x16x16x2xf32>)
  %result_flat = tensor.collapse_shape %result [[0, 1, 2, 3]] : tensor<?x16x16x2xf32> into tensor<?xf32>
  call @print_checksum(%result_flat) : (tensor<?xf32>) -> ()
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  call @run(%c0) : (index) -> ()
  %c1 = arith.constant 1 : index
  call @run(%c1) : (index) -> ()
  %c3 = arith.constant 3 : index
  call @run(%c3) : (index) -> ()
  return
}
// EXPECT: 1 -1798985327 2134747994
