// PIPELINE: bufd-schedule,one-shot-bufferize{bufferize-function-boundaries},buffer-deallocation-pipeline
// crash: crash
module {
  func.func private @s2(%arg0: tensor<f32>, %arg1: memref<f32>) {
    bufferization.materialize_in_destination %arg0 in restrict writable %arg1 : (tensor<f32>, memref<f32>) -> ()
    return
  }
  func.func @s1(%arg0: index) {
    return
  }
  func.func @main() {
    return
  }
}
