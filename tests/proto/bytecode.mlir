// Each of the builtin dialect's encodings, each kind of property, and each part of an op.
#map = affine_map<(d0) -> (d0)>
module attributes {user.symbols = [@a, @a::@b::@c], user.unit} {
  "user.types"() {types = [
    i0, i1, si8, ui64, i129, index, none, bf16, f16, f32, f64, f80, f128, tf32, f8E4M3FN, complex<f32>,
    tuple<>, tuple<i1, f32>, (i1) -> (f32, f64), vector<f32>, vector<2x[4]xf32>, tensor<?x0xf32>, tensor<*xi8>,
    tensor<2xf32, "encoding">, memref<f32>, memref<2x?xf32, strided<[?, 1], offset: 3>, 2>, memref<*xf32>,
    memref<*xf32, "space">, memref<4xf32, affine_map<(d0) -> (d0 * 2)>>, !user.opaque<1>]} : () -> ()
  "user.numbers"() {numbers = [
    true, -1 : i3, -128 : i8, 200 : ui8, -2 : i16, -9223372036854775808, 18446744073709551615 : ui64, -5 : index,
    0 : i128, -1 : i65, 18446744073709551616 : i129, 1.5 : f8E4M3FN, -1.5 : f16, 0x7FC00001 : f32, -0.0, 2.5 : f80,
    2.5 : f128, 2.0 : tf32]} : () -> ()
  "user.elements"() {
    arrays = [array<i1: true, false>, array<i8: -1>, array<i32>, array<i64: 1, -2>, array<f32: 1.5>, array<f64: 2.5>],
    bits = [dense<true> : tensor<9xi1>, dense<false> : tensor<1xi1>, dense<[true, false, true]> : tensor<3xi1>,
            dense<[1, 0, 0, 0, 0, 0, 0, 0, 1]> : vector<9xi1>, dense<> : tensor<0xi1>],
    numbers = [dense<1.5> : tensor<4xf32>, dense<[1, -2]> : tensor<2xi4>, dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>,
               dense<[1, 2]> : tensor<2xindex>, dense<> : tensor<0xf32>, dense<[1, -1]> : tensor<2xi128>],
    resources = [dense_resource<weights> : tensor<2xi32>, dense_resource<undefined> : tensor<2xi32>,
                 dense_resource<bias> : tensor<1xi8>],
    sparse = [sparse<[[0, 1], [1, 0]], [1, 2]> : tensor<2x2xi32>, sparse<> : tensor<2xf32>],
    strings = [dense<"a"> : tensor<2x!user.string>, dense<["a", "b\00"]> : tensor<2x!user.string>]} : () -> ()
  "user.others"() {
    distinct = [distinct[0]<1 : i32>, distinct[1]<1 : i32>, distinct[0]<1 : i32>], nested = {"a b" = {}},
    opaque = #user.opaque<"x"> : i32, set = affine_set<(d0) : (d0 >= 0)>, strings = ["", "\00\FF", "typed" : i32]
  } : () -> ()
  "user.locations"() {locations = [
    loc(unknown), loc("f":1:2), loc("f":3), loc("f":1:2 to :5), loc("f":1:2 to 3:4), loc("name"), loc("name"("f":1:2)),
    loc(callsite("callee" at "f":3:4)), loc(fused["a", "b"]), loc(fused<"metadata">["a"])]} : () -> () loc("located")
  "user.graph"() ({
    %0 = "user.use"(%1#1) : (i32) -> i32
    %1:2 = "user.define"(%0, %0) : (i32, i32) -> (i32, i32)
  }, {}) : () -> ()
  func.func private @declared(i32 {user.attribute})
  func.func @main(%t: tensor<4xf32> loc("argument"), %n: index loc(unknown), %c: i1) -> tensor<4xf32> {
    %buffer = memref.alloc(%n) {alignment = 64} : memref<?xf32>
    %slice = tensor.extract_slice %t[%n] [1] [1] : tensor<4xf32> to tensor<1xf32>
    %sum = arith.addi %n, %n overflow<nsw> : index
    cf.cond_br %c, ^use, ^define
  ^use:
    return %t : tensor<4xf32>
  ^later(%x: tensor<4xf32>):
    %named = linalg.add ins(%x, %doubled : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
    return %named : tensor<4xf32>
  ^define:
    %doubled = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%t : tensor<4xf32>) {
    ^bb0(%element: f32):
      %twice = arith.addf %element, %element fastmath<fast> : f32
      linalg.yield %twice : f32
    } -> tensor<4xf32>
    cf.br ^later(%t : tensor<4xf32>)
  }
}
{-#
  dialect_resources: {builtin: {bias: "0x0100000007", weights: "0x100000000100000002000000"}},
  external_resources: {tool: {blob: "0x080000000102", flag: true, text: "a\0Ab"}}
#-}
