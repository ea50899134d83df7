// RUN: --split-input-file
// Each syntax error states what was expected, and quotes what was found.
module attributes {test.value = i99999999} {}
// -----
module attributes {test.value = tensor<99999999999999999999xf32>} {}
// -----
module attributes {test.value = tensor<*xf32, "encoding">} {}
// -----
module attributes {test.value = memref<*xf32, strided<[1]>>} {}
// -----
module attributes {test.value = memref<4xf32, 1, strided<[1]>>} {}
// -----
module attributes {test.value = memref<4xf32, 1, 2>} {}
// -----
module attributes {test.value = memref<4xf32, [1]>} {}
// -----
module attributes {test.value = complex<index>} {}
// -----
module attributes {test.value = 1.5 : i32} {}
// -----
module attributes {test.value = -1 : ui8} {}
// -----
module attributes {test.value = -0x1 : f32} {}
// -----
module attributes {test.value = 1 : i70000} {}
// -----
module attributes {test.value = strided<[99999999999999999999]>} {}
// -----
module attributes {test.value = array<i3: 1>} {}
// -----
module attributes {test.value = dense<"0xZ"> : tensor<1xi8>} {}
// -----
module attributes {test.value = dense<> : tensor<1xi8>} {}
// -----
module attributes {test.value = dense<1> : tensor<?xi8>} {}
// -----
module attributes {test.value = sparse<[[0, 0]], [1]> : tensor<4xi8>} {}
// -----
module attributes {test.value = [distinct[0]<1>, distinct[0]<2>]} {}
// -----
module attributes {test.value = loc("file":-1:0)} {}
// -----
module attributes {test.value = "a\q"} {}
// -----
module attributes {test.value = {"" = 1}} {}
// -----
module attributes {test.value = # name} {}
// -----
module attributes {test.value = !demo.type<"é} {}
// -----
module attributes {test.value = affine_map<(i, j) -> (i mod j)>} {}
// -----
#number = 1
module {} loc(#number)
// -----
#dotted.name = 1
// -----
%0:0 = arith.constant 1 : i32
// -----
func.func @empty() {}
// -----
func.func @numbered(%x#1: i32)
// -----
func.func @labelled(%x: i32) {
^entry:
  return
}
// -----
""() : () -> ()
// -----
"builtin.module"() <1> ({}) : () -> ()
// -----
!number = i32
"builtin.module"() ({}) : !number
// -----
module { 42 }
