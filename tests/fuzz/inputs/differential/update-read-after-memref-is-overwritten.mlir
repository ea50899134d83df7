// PIPELINE: upstream
func.func @entry(%other: tensor<2xi32>, %value: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %buffer = memref.alloc() : memref<2xi32>
  %tensor = bufferization.to_tensor %buffer restrict writable : memref<2xi32> to tensor<2xi32>
  %first = tensor.insert %value into %tensor[%c0] : tensor<2xi32>
  bufferization.materialize_in_destination %other in writable %buffer : (tensor<2xi32>, memref<2xi32>) -> ()
  %second = tensor.insert %value into %first[%c1] : tensor<2xi32>
  %element = tensor.extract %second[%c0] : tensor<2xi32>
  %last = bufferization.materialize_in_destination %other in %second : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %element : i32
}
