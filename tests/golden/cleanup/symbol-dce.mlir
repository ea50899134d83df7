// RUN: --symbol-dce
// REFERENCE: same
memref.global "private" @used : memref<f32>
memref.global "private" @unused : memref<f32>
func.func private @dead() {
  func.call @dead() : () -> ()
  return
}
func.func private @live() -> memref<f32> {
  %g = memref.get_global @used : memref<f32>
  return %g : memref<f32>
}
func.func @main() {
  %g = func.call @live() : () -> memref<f32>
  return
}
