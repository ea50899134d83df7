func.func @echo(%gain: f32) {
  %loud = dsp.capture : tensor<4xf32>
  %soft = dsp.scale %loud by %gain into %loud : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  dsp.play %loud : tensor<4xf32>
  %faint = dsp.scale %soft by %gain into %soft : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  dsp.play %faint : tensor<4xf32>
  return
}
