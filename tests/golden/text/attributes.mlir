// RUN: --allow-unregistered-dialect
// REFERENCE: same
"my.integers"() {a = 7, b = 255 : i8, c = 255 : ui8, d = -1 : si1, e = true, f = 0x10 : index, g = 0 : i0,
                 h = -170141183460469231731687303715884105728 : i128, i = 0xFFFFFFFFFFFFFFFFFF : ui72,
                 j = 18446744073709551615 : ui64, k = -9223372036854775808} : () -> ()
"my.strings"() {a = "tab\t\"quoted\" \\ \C3\A9 é", "a key" = "typed" : i32, b = @plain, c = @"not plain"::@inner,
                flag, d = unit} : () -> ()
"my.containers"() {a = [], b = [1, 2 : i32, 1.5, 1.5 : f32, 0x7FF0000000000000 : f64, [unit], {z = 1, a = f32}],
                   c = array<i8>, d = array<i1: true, false>, e = array<f32: 1.5, -0.0>, f = array<i16: -3, 9>,
                   g = array<i128: -1, 99999999999999999999>, h = array<f80: 1.5>} : () -> ()
"my.dense"() {splat = dense<[2, 2]> : tensor<2xi32>, nested = dense<[[[1], [2]], [[3], [4]]]> : tensor<2x2x1xi4>,
              empty = dense<[[], []]> : tensor<2x0xi32>, hex = dense<"0x0100ffff"> : tensor<2xi16>,
              bits = dense<"0x05"> : tensor<3xi1>, pairs = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f16>>,
              words = dense<["a", "b>"]> : tensor<2x!my.string>, wide = dense<[-1, 99999999999999999999]> : vector<2xi80>,
              commented = dense<[1, // a > b
                                 2]> : tensor<2xindex>} : () -> ()
"my.sparse"() {a = sparse<[[0, 1], [1, 0]], [1.0, 2.0]> : tensor<2x2xf32>, b = sparse<> : tensor<4xi8>,
               c = sparse<0, 5> : tensor<3xi8>} : () -> ()
"my.dialects"() {a = #my.thing<"x", [1, (2)], a -> b> : i32, b = #my<plain>, c = #my<"quoted">, d = #ub.poison,
                 e = #arith.fastmath<ninf, nnan>, f = #vector.kind<add>, g = #index<cmp_predicate slt>,
                 h = #complex.number<:f32 1.0, -2.5>} : () -> ()
"my.distinct"() {a = distinct[9]<>, b = distinct[4]<[distinct[7]<1>]>, c = distinct[9]<>} : () -> ()
