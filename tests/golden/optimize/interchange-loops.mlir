// RUN: --bufd-interchange-loops
#transposed_product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @small_stride(%a: tensor<8x32xf32>, %b: tensor<128x32xf32>, %c: tensor<8x128xf32>) -> tensor<8x128xf32> {
  %0 = linalg.generic #transposed_product ins(%a, %b : tensor<8x32xf32>, tensor<128x32xf32>) outs(%c : tensor<8x128xf32>) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<8x128xf32>
  return %0 : tensor<8x128xf32>
}

// The loop over j would stride over all of %b, so the reduction stays innermost.
func.func @large_stride(%a: tensor<8x1024xf32>, %b: tensor<128x1024xf32>, %c: tensor<8x128xf32>) -> tensor<8x128xf32> {
  %0 = linalg.generic #transposed_product ins(%a, %b : tensor<8x1024xf32>, tensor<128x1024xf32>) outs(%c : tensor<8x128xf32>) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %product = arith.mulf %x, %y : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<8x128xf32>
  return %0 : tensor<8x128xf32>
}
