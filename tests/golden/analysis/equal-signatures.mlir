// RUN: --one-shot-bufferize="bufferize-function-boundaries"
// REFERENCE: valid
// The ops have equal attributes and types, but only the second reads its init, so only it gets a memref.copy.
#identity = affine_map<(d0) -> (d0)>
#elementwise = {indexing_maps = [#identity, #identity], iterator_types = ["parallel"]}
func.func @inits(%a: tensor<4xf32>, %fixed: tensor<4xf32> {bufferization.writable = false}) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %first = linalg.generic #elementwise ins(%a : tensor<4xf32>) outs(%fixed : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %sum = arith.addf %in, %in : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  %second = linalg.generic #elementwise ins(%a : tensor<4xf32>) outs(%fixed : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %sum = arith.addf %in, %out : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  %third = linalg.generic #elementwise ins(%a : tensor<4xf32>) outs(%fixed : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    %sum = arith.addf %in, %in : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  return %first, %second, %third : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}
