// RUN: --one-shot-bufferize="bufferize-function-boundaries test-analysis-only print-conflicts"
// RUN: --one-shot-bufferize="bufferize-function-boundaries test-analysis-only print-conflicts analysis-heuristic=top-down"
// REFERENCE: valid
// Each order builds a class that is too large to rebuild its intervals for each query.
// Exactly one operand is out of place: the destination of %t10.
func.func @read_of_the_middle(%t0: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %t1 = tensor.insert %x into %t0[%i] : tensor<4xf32>
  %t2 = tensor.insert %x into %t1[%i] : tensor<4xf32>
  %t3 = tensor.insert %x into %t2[%i] : tensor<4xf32>
  %t4 = tensor.insert %x into %t3[%i] : tensor<4xf32>
  %t5 = tensor.insert %x into %t4[%i] : tensor<4xf32>
  %t6 = tensor.insert %x into %t5[%i] : tensor<4xf32>
  %t7 = tensor.insert %x into %t6[%i] : tensor<4xf32>
  %t8 = tensor.insert %x into %t7[%i] : tensor<4xf32>
  %t9 = tensor.insert %x into %t8[%i] : tensor<4xf32>
  %t10 = tensor.insert %x into %t9[%i] : tensor<4xf32>
  %t11 = tensor.insert %x into %t10[%i] : tensor<4xf32>
  %t12 = tensor.insert %x into %t11[%i] : tensor<4xf32>
  %t13 = tensor.insert %x into %t12[%i] : tensor<4xf32>
  %t14 = tensor.insert %x into %t13[%i] : tensor<4xf32>
  %t15 = tensor.insert %x into %t14[%i] : tensor<4xf32>
  %t16 = tensor.insert %x into %t15[%i] : tensor<4xf32>
  %t17 = tensor.insert %x into %t16[%i] : tensor<4xf32>
  %t18 = tensor.insert %x into %t17[%i] : tensor<4xf32>
  %old = tensor.extract %t9[%i] : tensor<4xf32>
  return %t18, %old : tensor<4xf32>, f32
}
