// The body has an atomic addf, so interchanging its loops would change the sum.
// EXPECT: 1
// EXPECT: -2e+08
#id = affine_map<(d0, d1) -> (d0, d1)>
#tr = affine_map<(d0, d1) -> (d1, d0)>
memref.global "private" @sum : memref<f32> = dense<0.0>
func.func @main() {
  %c0 = arith.constant 0 : index
  %a = arith.constant 1.0e8 : f32
  %b = arith.constant 1.0 : f32
  %c = arith.constant -1.0e8 : f32
  %z = arith.constant 0.0 : f32
  %t = tensor.from_elements %a, %b, %c, %z : tensor<2x2xf32>
  %sum = memref.get_global @sum : memref<f32>
  %e = tensor.empty() : tensor<2x2xf32>
  %n = linalg.generic {indexing_maps = [#tr, #id], iterator_types = ["parallel", "parallel"]} ins(%t : tensor<2x2xf32>) outs(%e : tensor<2x2xf32>) {
  ^bb0(%x: f32, %o: f32):
    %old = memref.atomic_rmw addf %x, %sum[] : (f32, memref<f32>) -> f32
    %y = arith.negf %x : f32
    linalg.yield %y : f32
  } -> tensor<2x2xf32>
  %r = linalg.add ins(%n, %n : tensor<2x2xf32>, tensor<2x2xf32>) outs(%e : tensor<2x2xf32>) -> tensor<2x2xf32>
  %v = tensor.extract %r[%c0, %c0] : tensor<2x2xf32>
  %s = memref.load %sum[] : memref<f32>
  vector.print %s : f32
  vector.print %v : f32
  return
}
