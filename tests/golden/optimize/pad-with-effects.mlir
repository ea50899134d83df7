// RUN: --bufd-decompose
// REFERENCE: valid
// The body does more than yield a value, so the pad stays.
func.func @noisy(%x: tensor<2xi32>, %s: i32) -> tensor<3xi32> {
  %r = tensor.pad %x low[0] high[1] {
  ^bb0(%i: index):
    vector.print %s : i32
    tensor.yield %s : i32
  } : tensor<2xi32> to tensor<3xi32>
  return %r : tensor<3xi32>
}
