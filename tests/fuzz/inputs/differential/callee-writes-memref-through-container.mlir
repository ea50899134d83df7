// PIPELINE: upstream
func.func private @overwrite(%container: memref<memref<i32>>) {
  %c2 = arith.constant 2 : i32
  %buffer = memref.load %container[] : memref<memref<i32>>
  memref.store %c2, %buffer[] : memref<i32>
  return
}
func.func @main() {
  %c1 = arith.constant 1 : i32
  %buffer = memref.alloca() : memref<i32>
  %container = memref.alloca() : memref<memref<i32>>
  memref.store %c1, %buffer[] : memref<i32>
  memref.store %buffer, %container[] : memref<memref<i32>>
  %tensor = bufferization.to_tensor %buffer restrict : memref<i32> to tensor<i32>
  call @overwrite(%container) : (memref<memref<i32>>) -> ()
  %old = tensor.extract %tensor[] : tensor<i32>
  vector.print %old : i32
  return
}
