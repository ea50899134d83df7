// RUN:
// Upstream's dialects need no flag. An alias inside an attribute that is kept as text is spelt out.
#tile = affine_map<(i) -> (i floordiv 4)>
func.func @f(%p: !llvm.ptr<1>, %m: memref<4xf32, #gpu.address_space<workgroup>>) -> f32 {
  %x = "llvm.load"(%p) <{ordering = 0 : i64}> {my.layout = #my.tiled<#tile, #other.name>} : (!llvm.ptr<1>) -> f32
  return %x : f32
}
