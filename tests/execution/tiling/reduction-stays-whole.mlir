// The large tensor is reduced along both dimensions, so no loop may split it.
// FIRST: --bufd-tile
// OUTPUT-HAS: memref<256x256xf32
func.func @compute(%x: tensor<256x8xf32>) -> (tensor<1x1xf32>) attributes {no_inline} {
  %zero = arith.constant 0.0 : f32
  %scores_empty = tensor.empty() : tensor<256x256xf32>
  %scores_init = linalg.fill ins(%zero : f32) outs(%scores_empty : tensor<256x256xf32>) -> tensor<256x256xf32>
  %scores = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %x : tensor<256x8xf32>, tensor<256x8xf32>) outs(%scores_init : tensor<256x256xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %product = arith.mulf %a, %b : f32
    %value = arith.addf %out, %product : f32
    linalg.yield %value : f32
  } -> tensor<256x256xf32>
  %result_empty = tensor.empty() : tensor<1x1xf32>
  %result_init = linalg.fill ins(%zero : f32) outs(%result_empty : tensor<1x1xf32>) -> tensor<1x1xf32>
  %result = linalg.generic {indexing_maps = [affine_map<(i, j, k, l) -> (k, l)>, affine_map<(i, j, k, l) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction", "reduction"]}
      ins(%scores : tensor<256x256xf32>) outs(%result_init : tensor<1x1xf32>) {
  ^bb0(%a: f32, %out: f32):
    %value = arith.addf %out, %a : f32
    linalg.yield %value : f32
  } -> tensor<1x1xf32>
  return %result : tensor<1x1xf32>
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
  %x = tensor.expand_shape %x_flat [[0, 1]] output_shape [256, 8] : tensor<2048xf32> into tensor<256x8xf32>
  %result = call @compute(%x) : (tensor<256x8xf32>) -> (tensor<1x1xf32>)
  %result_flat = tensor.collapse_shape %result [[0, 1]] : tensor<1x1xf32> into tensor<1xf32>
  %result_elements = tensor.cast %result_flat : tensor<1xf32> to tensor<?xf32>
  call @print_checksum(%result_elements) : (tensor<?xf32>) -> ()
  return
}
// EXPECT: 1190705347
