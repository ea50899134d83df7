// %m stays allocated after the cast to its descriptor.
// EXPECT: 42
func.func @main() {
  %k = arith.constant 42 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k : i32) outs(%m : memref<4xi32>)
  %d = builtin.unrealized_conversion_cast %m : memref<4xi32> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
  %p = "llvm.extractvalue"(%d) <{position = array<i64: 1>}> : (!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>) -> !llvm.ptr
  %v = "llvm.load"(%p) <{ordering = 0 : i64}> : (!llvm.ptr) -> i32
  vector.print %v : i32
  return
}
