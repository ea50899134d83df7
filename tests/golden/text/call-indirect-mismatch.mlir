// RUN:
func.func @call(%callee: (f32) -> f32, %x: i32) {
  %0 = "func.call_indirect"(%callee, %x) : ((f32) -> f32, i32) -> f32
  return
}
