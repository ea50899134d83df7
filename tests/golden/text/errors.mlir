// RUN: --split-input-file
%x = spirv.abs %y : (tensor<f32>) -> tensor<f32>
// -----
%x = arith.adf %y, %y : f32
// -----
"my.op"() : () -> ()
// -----
func.func @f(%x: f32) -> f32 {
  return %y : f32
}
// -----
func.func @f(%x: f32) {
  %x = arith.negf %x : f32
}
// -----
func.func @f(%x: f32) {
  %y = arith.negf %x : f64
}
// -----
func.func @f(%x: f32) {
  %y = arith.negf %x
  return
}
// -----
func.func @f(%x: f32) {
  %y, %z = arith.negf %x : f32
}
// -----
func.func @f(%x: f32) {
  %y = arith.negf %x#1 : f32
}
// -----
func.func @f() {
  cf.br ^nowhere
}
// -----
func.func @f() {
^twice:
  cf.br ^twice
^twice:
  return
}
// -----
func.func @public_declaration()
// -----
func.func @unfinished() {
// -----
%x = arith.constant 256 : i8
// -----
%x = arith.constant 1 : f32
// -----
%x = arith.constant dense<[1, 2, 3]> : tensor<2xi8>
// -----
%x = arith.constant dense<[[1, 2], [3]]> : tensor<2x2xi8>
// -----
%x = arith.constant dense<"0x010203"> : tensor<2xi8>
// -----
%x = arith.constant sparse<[[4]], [1]> : tensor<4xi8>
// -----
#a = "no end
// -----
#a = affine_map<(i, j) -> (i * j)>
// -----
#a = {key = 1, key = 2}
// -----
#a = #arith.fastmath<quick>
// -----
#a = #my.thing<(>
// -----
#a = #undefined
// -----
!a = memref<4x4xf32, strided<[1]>>
// -----
!a = vector<?xf32>
// -----
module {} loc(#never)
// -----
{-# dialect_resources: {builtin: {short: "0x01"}} #-}
