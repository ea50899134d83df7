// Equal constants share a global, but never a mutable one.
// RUN: --one-shot-bufferize
// REFERENCE: valid
memref.global "private" @counter : memref<2xi32> = dense<0> {alignment = 64 : i64}
memref.global "private" constant @ones : memref<2xi32> = dense<1> {alignment = 64 : i64}
func.func @constants() -> (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<f32>) {
  %zeros = arith.constant dense<0> : tensor<2xi32>
  %again = arith.constant dense<0> : tensor<2xi32>
  %ones = arith.constant dense<1> : tensor<2xi32>
  %twos = arith.constant dense<2> : tensor<2xi32>
  %scalar = arith.constant dense<1.5> : tensor<f32>
  return %zeros, %again, %ones, %twos, %scalar : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<f32>
}
