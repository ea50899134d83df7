// Two dense layers. Each matmul accumulates into its `outs` operand.
!act = tensor<128x512xf32>
!weights = tensor<512x512xf32>

func.func @layers(%x: !act, %w1: !weights, %w2: !weights) -> !act {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !act
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !act) -> !act
  %scratch = tensor.empty() : !weights

  %w1t = linalg.transpose ins(%w1 : !weights)
           outs(%scratch : !weights) permutation = [1, 0]
  %h = linalg.matmul ins(%x, %w1t : !act, !weights)
         outs(%zeros : !act) -> !act
  %relu = linalg.max ins(%h, %zeros : !act, !act)
            outs(%empty : !act) -> !act

  // This accumulates into %relu, which the last line still needs.
  %w2t = linalg.transpose ins(%w2 : !weights)
           outs(%scratch : !weights) permutation = [1, 0]
  %sum = linalg.matmul ins(%h, %w2t : !act, !weights)
           outs(%relu : !act) -> !act
  %gated = linalg.mul ins(%sum, %relu : !act, !act)
             outs(%empty : !act) -> !act
  return %gated : !act
}
