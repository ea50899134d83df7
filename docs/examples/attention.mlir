// One causal attention head of width 4. The caches have a row for each token so far; the last rows are
// for the new tokens.
#rows = affine_map<(i, j) -> (i)>
#matrix = affine_map<(i, j) -> (i, j)>
#left = affine_map<(i, j, k) -> (i, k)>
#right = affine_map<(i, j, k) -> (j, k)>
#product = affine_map<(i, j, k) -> (i, j)>

func.func @step(%tokens: tensor<?x4xf32>, %weights: tensor<4x4xf32>, %keys: tensor<?x4xf32>, %values: tensor<?x4xf32>)
    -> (tensor<?x4xf32>, tensor<?x4xf32>, tensor<?x4xf32>) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %seq = tensor.dim %tokens, %c0 : tensor<?x4xf32>
  %length = tensor.dim %keys, %c0 : tensor<?x4xf32>
  %past = arith.subi %length, %seq : index

  // Append to the caches.
  %empty = tensor.empty(%seq) : tensor<?x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x4xf32>) -> tensor<?x4xf32>
  %projected = linalg.matmul ins(%tokens, %weights : tensor<?x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<?x4xf32>) -> tensor<?x4xf32>
  %new_keys = tensor.insert_slice %projected into %keys[%past, 0] [%seq, 4] [1, 1] : tensor<?x4xf32> into tensor<?x4xf32>
  %mixed = linalg.matmul indexing_maps = [#left, #right, #product]
      ins(%tokens, %weights : tensor<?x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<?x4xf32>) -> tensor<?x4xf32>
  %new_values = tensor.insert_slice %mixed into %values[%past, 0] [%seq, 4] [1, 1] : tensor<?x4xf32> into tensor<?x4xf32>

  // softmax(tokens * keys^T), where no token sees a later one.
  %empty_scores = tensor.empty(%seq, %length) : tensor<?x?xf32>
  %zero_scores = linalg.fill ins(%zero : f32) outs(%empty_scores : tensor<?x?xf32>) -> tensor<?x?xf32>
  %scores = linalg.matmul indexing_maps = [#left, #right, #product]
      ins(%tokens, %new_keys : tensor<?x4xf32>, tensor<?x4xf32>) outs(%zero_scores : tensor<?x?xf32>) -> tensor<?x?xf32>
  %powers = linalg.generic {indexing_maps = [#matrix, #matrix], iterator_types = ["parallel", "parallel"]}
      ins(%scores : tensor<?x?xf32>) outs(%empty_scores : tensor<?x?xf32>) {
  ^bb0(%score: f32, %unused: f32):
    %row = linalg.index 0 : index
    %column = linalg.index 1 : index
    %position = arith.addi %past, %row : index
    %is_visible = arith.cmpi sle, %column, %position : index
    %power = math.exp %score : f32
    %masked = arith.select %is_visible, %power, %zero : f32
    linalg.yield %masked : f32
  } -> tensor<?x?xf32>
  %empty_sums = tensor.empty(%seq) : tensor<?xf32>
  %zero_sums = linalg.fill ins(%zero : f32) outs(%empty_sums : tensor<?xf32>) -> tensor<?xf32>
  %sums = linalg.reduce {arith.addf} ins(%powers : tensor<?x?xf32>) outs(%zero_sums : tensor<?xf32>) dimensions = [1]
  %attention = linalg.generic {indexing_maps = [#matrix, #rows, #matrix], iterator_types = ["parallel", "parallel"]}
      ins(%powers, %sums : tensor<?x?xf32>, tensor<?xf32>) outs(%empty_scores : tensor<?x?xf32>) {
  ^bb0(%power: f32, %sum: f32, %unused: f32):
    %share = arith.divf %power, %sum : f32
    linalg.yield %share : f32
  } -> tensor<?x?xf32>

  %output = linalg.matmul ins(%attention, %new_values : tensor<?x?xf32>, tensor<?x4xf32>) outs(%zeros : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %output, %new_keys, %new_values : tensor<?x4xf32>, tensor<?x4xf32>, tensor<?x4xf32>
}
