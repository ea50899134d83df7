// RUN: --bufd-default="donate-arguments function-boundary-type-conversion=identity-layout-map"
// REFERENCE: valid

func.func @swap(%a: tensor<8xf32> {tf.aliasing_output = 0}, %b: tensor<8xf32> {tf.aliasing_output = 1}) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>) {
  return %b, %a, %a : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>
}
func.func @two(%a: tensor<8xf32>, %b: tensor<8xf32>, %x: f32, %i: index) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>, f32) {
  %r = tensor.insert %x into %a[%i] : tensor<8xf32>
  %s = tensor.insert %x into %b[%i] : tensor<8xf32>
  %y = tensor.extract %r[%i] : tensor<8xf32>
  return %r, %s, %r, %y : tensor<8xf32>, tensor<8xf32>, tensor<8xf32>, f32
}
func.func @caller(%a: tensor<8xf32>, %x: f32, %i: index) -> f32 {
  %r:4 = call @two(%a, %a, %x, %i) : (tensor<8xf32>, tensor<8xf32>, f32, index) -> (tensor<8xf32>, tensor<8xf32>, tensor<8xf32>, f32)
  return %r#3 : f32
}
