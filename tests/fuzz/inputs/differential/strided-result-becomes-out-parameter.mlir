// PIPELINE: bufd-compact{workspace}
module {
  func.func private @s0(%arg0: tensor<2xi32>, %arg1: tensor<4xi32>) -> tensor<4xi32> {
    return %arg1 : tensor<4xi32>
  }
  func.func @column(%arg0: i32) -> tensor<4xi32> attributes {no_inline} {
    %generated = tensor.generate  {
    ^bb0(%arg1: index):
      tensor.yield %arg0 : i32
    } : tensor<8xi32>
    %extracted_slice = tensor.extract_slice %generated[1] [4] [2] : tensor<8xi32> to tensor<4xi32>
    %extracted_slice_0 = tensor.extract_slice %extracted_slice[1] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %0 = call @s0(%extracted_slice_0, %extracted_slice) : (tensor<2xi32>, tensor<4xi32>) -> tensor<4xi32>
    return %0 : tensor<4xi32>
  }
  func.func private @show(%arg0: tensor<?xi32>) attributes {no_inline} {
    return
  }
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %0 = call @column(%c0_i32) : (i32) -> tensor<4xi32>
    %extracted_slice = tensor.extract_slice %0[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
    %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%extracted_slice, %extracted_slice : tensor<2xi32>, tensor<2xi32>) outs(%extracted_slice : tensor<2xi32>) {
    ^bb0(%in: i32, %in_0: i32, %out: i32):
      linalg.yield %c0_i32 : i32
    } -> tensor<2xi32>
    return
  }
}
