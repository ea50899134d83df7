// Result 1 stays in memory space 1, although its source is inserted in a tensor of the default space.
// OUTPUT-HAS: -> \(f32, memref<4xf32, 1>\)
func.func @f(%x: f32) -> (f32, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %whole = tensor.splat %x : tensor<8xf32>
  %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>
  %filled = linalg.fill ins(%x : f32) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  %r = tensor.insert_slice %filled into %whole[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
  %v = tensor.extract %r[%c0] : tensor<8xf32>
  %g = linalg.exp ins(%filled : tensor<4xf32>) outs(%filled : tensor<4xf32>) -> tensor<4xf32>
  return %v, %g : f32, tensor<4xf32>
}
