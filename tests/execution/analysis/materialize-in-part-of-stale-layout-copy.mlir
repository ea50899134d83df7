// Two materializations write disjoint parts of one memref. The second goes through a contiguous copy of a strided slice, which was
// made before the first.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %ones = arith.constant dense<1> : tensor<1x2xi32>
  %twos = arith.constant dense<2> : tensor<2xi32>
  %memory = memref.alloc() : memref<2x4xi32>
  linalg.fill ins(%zero : i32) outs(%memory : memref<2x4xi32>)
  %whole = bufferization.to_tensor %memory restrict writable : memref<2x4xi32> to tensor<2x4xi32>
  %left = tensor.extract_slice %whole[0, 0] [2, 2] [1, 1] : tensor<2x4xi32> to tensor<2x2xi32>
  %flat = tensor.collapse_shape %left [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  %first = tensor.extract_slice %whole[0, 0] [1, 2] [1, 1] : tensor<2x4xi32> to tensor<1x2xi32>
  %second = tensor.extract_slice %flat[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %a = bufferization.materialize_in_destination %ones in %first : (tensor<1x2xi32>, tensor<1x2xi32>) -> tensor<1x2xi32>
  %b = bufferization.materialize_in_destination %twos in %second : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  %x = memref.load %memory[%c0, %c0] : memref<2x4xi32>
  %y = memref.load %memory[%c1, %c0] : memref<2x4xi32>
  // EXPECT: 1 2
  vector.print %x : i32
  vector.print %y : i32
  return
}
