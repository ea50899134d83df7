// The overlapping tiles of the upsampled image start in the middle of a repeated row.
// FIRST: --bufd-tile
// OUTPUT-HAS: scf.for
// OUTPUT-LACKS: 1x37x2x8x4x32xf32
func.func @compute(%x: tensor<1x37x8x32xf32>, %filter: tensor<3x3x32x2xf32>) -> (tensor<1x74x32x2xf32>) attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %repeated_empty = tensor.empty() : tensor<1x37x2x8x4x32xf32>
  %repeated = linalg.generic {indexing_maps = [affine_map<(i, j, k, l, m, n) -> (i, j, l, n)>, affine_map<(i, j, k, l, m, n) -> (i, j, k, l, m, n)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "parallel", "parallel"]}
      ins(%x : tensor<1x37x8x32xf32>) outs(%repeated_empty : tensor<1x37x2x8x4x32xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.addf %a, %a : f32
    linalg.yield %value : f32
  } -> tensor<1x37x2x8x4x32xf32>
  %upsampled = tensor.collapse_shape %repeated [[0], [1, 2], [3, 4], [5]] : tensor<1x37x2x8x4x32xf32> into tensor<1x74x32x32xf32>
  %squares_empty = tensor.empty() : tensor<1x74x32x32xf32>
  %squares = linalg.square ins(%upsampled : tensor<1x74x32x32xf32>) outs(%squares_empty : tensor<1x74x32x32xf32>) -> tensor<1x74x32x32xf32>
  %padded = tensor.pad %squares low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%i: index, %j: index, %k: index, %l: index):
    tensor.yield %zero : f32
  } : tensor<1x74x32x32xf32> to tensor<1x76x34x32xf32>
  %result_empty = tensor.empty() : tensor<1x74x32x2xf32>
  %result_init = linalg.fill ins(%zero : f32) outs(%result_empty : tensor<1x74x32x2xf32>) -> tensor<1x74x32x2xf32>
  %result = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%padded, %filter : tensor<1x76x34x32xf32>, tensor<3x3x32x2xf32>) outs(%result_init : tensor<1x74x32x2xf32>) -> tensor<1x74x32x2xf32>
  return %result : tensor<1x74x32x2xf32>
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
func.func @main() {
  %x_count = arith.constant 9472 : index
  %x_elements = call @create_input(%x_count) : (index) -> tensor<?xf32>
  %x_flat = tensor.cast %x_elements : tensor<?xf32> to tensor<9472xf32>
  %x = tensor.expand_shape %x_flat [[0, 1, 2, 3]] output_shape [1, 37, 8, 32] : tensor<9472xf32> into tensor<1x37x8x32xf32>
  %filter_count = arith.constant 576 : index
  %filter_elements = call @create_input(%filter_count) : (index) -> tensor<?xf32>
  %filter_flat = tensor.cast %filter_elements : tensor<?xf32> to tensor<576xf32>
  %filter = tensor.expand_shape %filter_flat [[0, 1, 2, 3]] output_shape [3, 3, 32, 2] : tensor<576xf32> into tensor<3x3x32x2xf32>
  %result = call @compute(%x, %filter) : (tensor<1x37x8x32xf32>, tensor<3x3x32x2xf32>) -> (tensor<1x74x32x2xf32>)
  %result_flat = tensor.collapse_shape %result [[0, 1, 2, 3]] : tensor<1x74x32x2xf32> into tensor<4736xf32>
  %result_elements = tensor.cast %result_flat : tensor<4736xf32> to tensor<?xf32>
  call @print_checksum(%result_elements) : (tensor<?xf32>) -> ()
  return
}
// EXPECT: -1098285318
