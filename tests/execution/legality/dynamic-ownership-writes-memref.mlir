// Under dynamic ownership too, the caller must not write the memref behind its callee's to_tensor.
// EXPECT: 99
// EXPECT: 42
// PASSES: --one-shot-bufferize=bufferize-function-boundaries --buffer-deallocation-pipeline=private-function-dynamic-ownership
func.func private @snapshot(%m: memref<4xi32>, %x: i32) -> tensor<4xi32> {
  %t = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  return %t : tensor<4xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %k = arith.constant 42 : i32
  %x = arith.constant 99 : i32
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%k : i32) outs(%m : memref<4xi32>)
  %t = func.call @snapshot(%m, %x) : (memref<4xi32>, i32) -> tensor<4xi32>
  %u = tensor.insert %x into %t[%c0] : tensor<4xi32>
  %a = tensor.extract %u[%c0] : tensor<4xi32>
  vector.print %a : i32
  %v = memref.load %m[%c0] : memref<4xi32>
  vector.print %v : i32
  return
}
