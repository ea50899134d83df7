#map = affine_map<(d0)[s0] -> (d0 * 2 + s0 floordiv 4 - (d0 mod 3) ceildiv 2)>
!pair = tuple<i1, complex<f16>>
func.func @f(%t: tensor<4xf32> {my.a = #map}, %p: !pair loc("p")) -> tensor<4xf32> {
  %r:2 = "my.op"(%t) <{a = [1, 2.0, "s\0A", @a::@b, unit]}> ({
  ^bb0(%x: vector<[2]x3xi8>):
    "my.br"()[^bb1] {s = affine_set<(i) : (i >= 0, i == 4)>, d = distinct[1]<i32>} : () -> ()
  ^bb1:
    "my.end"() {e = dense<[[1, 2], [3, 4]]> : tensor<2x2xi4>, h = dense<"0x0102"> : tensor<2xui8>} : () -> ()
  }) {c = dense<(1.0, 0x7FC00000)> : tensor<complex<f32>>, w = -5 : si200, f = 0.1 : f80, a = array<i1: true>,
      s = sparse<[[1]], [7.5]> : tensor<3xf8E5M2>, r = dense_resource<k> : tensor<1xi8>, o = #my.x<#map, "y">}
     : (tensor<4xf32>) -> (memref<?xf32, strided<[?], offset: 1>, 2>, !my.t<[()]>) loc(#later)
  return %t : tensor<4xf32> loc(fused<"m">["a":1:2 to :5, callsite("b" at unknown)])
}
#later = loc("f":3:4)
{-# dialect_resources: {builtin: {k: "0x0100000007"}}, external_resources: {x: {y: true}} #-}
