// RUN: --cse
// REFERENCE: valid
func.func @masked(%v: vector<4xf32>, %m: vector<4xi1>) -> (f32, f32) {
  %all = vector.reduction <add>, %v : vector<4xf32> into f32
  %some = vector.mask %m { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %all, %some : f32, f32
}

func.func @lent(%t: tensor<f32>, %s: f32) -> f32 {
  %a = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  memref.store %s, %a[] : memref<f32>
  %b = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %x = memref.load %b[] : memref<f32>
  return %x : f32
}
