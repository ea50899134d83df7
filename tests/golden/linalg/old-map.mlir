// RUN:
// REFERENCE: valid
// Before MLIR 22, the body of a map had no argument for the output.
func.func @f(%t: tensor<6xf32>) {
  %0 = linalg.map ins(%t : tensor<6xf32>) outs(%t : tensor<6xf32>) (%x: f32) { linalg.yield %x : f32 }
  return
}
