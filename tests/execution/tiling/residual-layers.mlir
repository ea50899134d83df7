// The hidden activations exist 16 or 32 rows at a time, and the products stay named.
// FIRST: --bufd-tile
// OUTPUT-HAS: linalg.matmul ins\(.*memref<(16|32)x512xf32
// OUTPUT-LACKS: memref<128x512xf32|memref.copy
func.func @compute(%x: tensor<128x16xf32>, %up: tensor<16x512xf32>, %down: tensor<512x16xf32>) -> (tensor<128x16xf32>) attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %hidden_empty = tensor.empty() : tensor<128x512xf32>
  %hidden_init = linalg.fill ins(%zero : f32) outs(%hidden_empty : tensor<128x512xf32>) -> tensor<128x512xf32>
  %hidden = linalg.matmul ins(%x, %up : tensor<128x16xf32>, tensor<16x512xf32>) outs(%hidden_init : tensor<128x512xf32>) -> tensor<128x512xf32>
  %active_empty = tensor.empty() : tensor<128x512xf32>
  %active = linalg.square ins(%hidden : tensor<128x512xf32>) outs(%active_empty : tensor<128x512xf32>) -> tensor<128x512xf32>
  %projected_empty = tensor.empty() : tensor<128x16xf32>
  %projected_init = linalg.fill ins(%zero : f32) outs(%projected_empty : tensor<128x16xf32>) -> tensor<128x16xf32>
  %projected = linalg.matmul ins(%active, %down : tensor<128x512xf32>, tensor<512x16xf32>) outs(%projected_init : tensor<128x16xf32>) -> tensor<128x16xf32>
  %sum_empty = tensor.empty() : tensor<128x16xf32>
  %sum = linalg.add ins(%x, %projected : tensor<128x16xf32>, tensor<128x16xf32>) outs(%sum_empty : tensor<128x16xf32>) -> tensor<128x16xf32>
  %next_hidden_empty = tensor.empty() : tensor<128x512xf32>
  %next_hidden_init = linalg.fill ins(%zero : f32) outs(%next_hidden_empty : tensor<128x512xf32>) -> tensor<128x512xf32>
  %next_hidden = linalg.matmul ins(%sum, %up : tensor<128x16xf32>, tensor<16x512xf32>) outs(%next_hidden_init : tensor<128x512xf32>) -> tensor<128x512xf32>
  %next_active_empty = tensor.empty() : tensor<128x512xf32>
  %next_active = linalg.square ins(%next_hidden : tensor<128x512xf32>) outs(%next_active_empty : tensor<128x512xf32>) -> tensor<128x512xf32>
  %next_projected_empty = tensor.empty() : tensor<128x16xf32>
  %next_projected_init = linalg.fill ins(%zero : f32) outs(%next_projected_empty : tensor<128x16xf32>) -> tensor<128x16xf32>
  %next_projected = linalg.matmul ins(%next_active, %down : tensor<128x512xf32>, tensor<512x16xf32>) outs(%next_projected_init : tensor<128x16xf32>) -> tensor<128x16xf32>
  %next_sum_empty = tensor.empty() : tensor<128x16xf32>
  %next_sum = linalg.add ins(%sum, %next_projected : tensor<128x16xf32>, tensor<128x16xf32>) outs(%next_sum_empty : tensor<128x16xf32>) -> tensor<128x16xf32>
  return %next_sum : tensor<128x16xf32>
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
  %x_count = arith.constant 2048 : index
  %x_elements = call @create_input(%x_count) : (index) -> tensor<?xf32>
  %x_flat = tensor.cast %x_elements : tensor<?xf32> to tensor<2048xf32>
  %x = tensor.expand_shape %x_flat [[0, 1]] output_shape [128, 16] : tensor<2048xf32> into tensor<128x16xf32>
  %up_count = arith.constant 8192 : index
  %up_elements = call @create_input(%up_count) : (index) -> tensor<?xf32>
  %up_flat = tensor.cast %up_elements : tensor<?xf32> to tensor<8192xf32>
  %up = tensor.expand_shape %up_flat [[0, 1]] output_shape [16, 512] : tensor<8192xf32> into tensor<16x512xf32>
  %down_count = arith.constant 8192 : index
  %down_elements = call @create_input(%down_count) : (index) -> tensor<?xf32>
  %down_flat = tensor.cast %down_elements : tensor<?xf32> to tensor<8192xf32>
  %down = tensor.expand_shape %down_flat [[0, 1]] output_shape [512, 16] : tensor<8192xf32> into tensor<512x16xf32>
  %next_sum = call @compute(%x, %up, %down) : (tensor<128x16xf32>, tensor<16x512xf32>, tensor<512x16xf32>) -> (tensor<128x16xf32>)
  %next_sum_flat = tensor.collapse_shape %next_sum [[0, 1]] : tensor<128x16xf32> into tensor<2048xf32>
  %next_sum_elements = tensor.cast %next_sum_flat : tensor<2048xf32> to tensor<?xf32>
  call @print_checksum(%next_sum_elements) : (tensor<?xf32>) -> ()
  return
}
// EXPECT: -1307547134
