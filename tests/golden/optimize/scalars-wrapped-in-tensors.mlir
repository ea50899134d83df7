// RUN: --bufd-default
// The body allocates nothing.
func.func @sum(%x: tensor<8xf32>, %init: tensor<f32>) -> tensor<f32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%x : tensor<8xf32>) outs(%init : tensor<f32>) {
  ^bb0(%in: f32, %out: f32):
    %wrapped_in = tensor.from_elements %in : tensor<f32>
    %wrapped_out = tensor.from_elements %out : tensor<f32>
    %a = tensor.extract %wrapped_out[] : tensor<f32>
    %b = tensor.extract %wrapped_in[] : tensor<f32>
    %sum = arith.addf %a, %b : f32
    %wrapped_sum = tensor.from_elements %sum : tensor<f32>
    %result = tensor.extract %wrapped_sum[] : tensor<f32>
    linalg.yield %result : f32
  } -> tensor<f32>
  return %0 : tensor<f32>
}
