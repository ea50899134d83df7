// PIPELINE: canonicalize,bufd-default
func.func @entry(%other: tensor<2xi32>, %value: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %buffer = memref.alloc() : memref<2xi32>
  linalg.fill ins(%value : i32) outs(%buffer : memref<2xi32>)
  %tensor = bufferization.to_tensor %buffer restrict writable : memref<2xi32> to tensor<2xi32>
  %saved = vector.transfer_read %buffer[%c0], %value {in_bounds = [true]} : memref<2xi32>, vector<2xi32>
  %new = bufferization.materialize_in_destination %other in %tensor : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  vector.transfer_write %saved, %buffer[%c0] {in_bounds = [true]} : vector<2xi32>, memref<2xi32>
  %element = memref.load %buffer[%c0] : memref<2xi32>
  return %element : i32
}
