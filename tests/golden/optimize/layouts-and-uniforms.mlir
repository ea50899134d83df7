// RUN: --bufd-compact=function-boundary-type-conversion=identity-layout-map
// REFERENCE: valid
// The two transposes cancel across the element-wise op.
func.func @there_and_back(%x: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %e = tensor.empty() : tensor<2x3xf32>
  %t = tensor.empty() : tensor<3x2xf32>
  %a = linalg.exp ins(%x : tensor<2x3xf32>) outs(%e : tensor<2x3xf32>) -> tensor<2x3xf32>
  %b = linalg.transpose ins(%a : tensor<2x3xf32>) outs(%t : tensor<3x2xf32>) permutation = [1, 0]
  %c = linalg.abs ins(%b : tensor<3x2xf32>) outs(%t : tensor<3x2xf32>) -> tensor<3x2xf32>
  %d = linalg.transpose ins(%c : tensor<3x2xf32>) outs(%e : tensor<2x3xf32>) permutation = [1, 0]
  return %d : tensor<2x3xf32>
}

// A tensor that is filled tile by tile with one value is never made.
func.func @tiled_fill(%x: tensor<8xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %two = arith.constant 2.0 : f32
  %e = tensor.empty() : tensor<8xf32>
  %twos = scf.for %i = %c0 to %c8 step %c4 iter_args(%t = %e) -> tensor<8xf32> {
    %tile = tensor.extract_slice %t[%i] [4] [1] : tensor<8xf32> to tensor<4xf32>
    %full = linalg.fill ins(%two : f32) outs(%tile : tensor<4xf32>) -> tensor<4xf32>
    %next = tensor.insert_slice %full into %t[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  %r = linalg.mul ins(%x, %twos : tensor<8xf32>, tensor<8xf32>) outs(%e : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}

// The result hosts the first temporary, so two buffers are alive at most.
func.func @layers(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %zeros = arith.constant dense<0.0> : tensor<4x4xf32>
  %a = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<4x4xf32>) -> tensor<4x4xf32>
  %b = linalg.matmul ins(%a, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<4x4xf32>) -> tensor<4x4xf32>
  %c = linalg.matmul ins(%b, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%zeros : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %c : tensor<4x4xf32>
}
