// RUN: --split-input-file --bufd-compact=workspace
func.func @loaded_size(%sizes: memref<index>, %x: f32, %i: index) -> f32 {
  %n = memref.load %sizes[] : memref<index>
  %t = tensor.splat %x[%n] : tensor<?xf32>
  %y = tensor.extract %t[%i] : tensor<?xf32>
  %m = memref.alloc(%n) : memref<?xf32>
  memref.store %y, %m[%i] : memref<?xf32>
  %z = memref.load %m[%i] : memref<?xf32>
  return %z : f32
}
// -----
func.func @loaded_shape(%sizes: memref<index>, %x: f32) -> tensor<?xf32> {
  %n = memref.load %sizes[] : memref<index>
  %t = tensor.splat %x[%n] : tensor<?xf32>
  return %t : tensor<?xf32>
}
// -----
func.func @recursive(%outer: memref<i32>, %again: i1) {
  %inner = memref.alloc() : memref<i32>
  memref.copy %outer, %inner : memref<i32> to memref<i32>
  scf.if %again {
    %false = arith.constant false
    func.call @recursive(%inner, %false) : (memref<i32>, i1) -> ()
  }
  return
}
// -----
func.func private @create() -> memref<4xf32>
func.func @external(%out: memref<4xf32>) {
  %m = func.call @create() : () -> memref<4xf32>
  memref.copy %m, %out : memref<4xf32> to memref<4xf32>
  return
}
// -----
func.func @escapes(%slot: memref<memref<4xf32>>) {
  %m = memref.alloc() : memref<4xf32>
  memref.store %m, %slot[] : memref<memref<4xf32>>
  return
}
// -----
func.func @taken() {
  return
}
func.func private @taken_workspace_size() -> index
// -----
func.func @callee() {
  return
}
func.call @callee() : () -> ()
