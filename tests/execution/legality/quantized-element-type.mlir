// !quant.uniform is not a memref element type.
// MUST-REJECT
func.func @slice_quantized(%x: tensor<4x!quant.uniform<i8:f32, 0.25>>) -> tensor<2x!quant.uniform<i8:f32, 0.25>> {
  %s = tensor.extract_slice %x[1] [2] [1] : tensor<4x!quant.uniform<i8:f32, 0.25>> to tensor<2x!quant.uniform<i8:f32, 0.25>>
  return %s : tensor<2x!quant.uniform<i8:f32, 0.25>>
}
