// The spellings of MLIR 17 to 19 name only the memref's type.
// RUN: --allow-unregistered-dialect
// REFERENCE: valid

func.func @old(%m: memref<?x2xf32, 1>, %any: tensor<*xi8>) {
  %t = bufferization.to_tensor %m restrict : memref<?x2xf32, 1>
  %back = bufferization.to_memref %t : memref<?x2xf32, strided<[?, ?], offset: ?>>
  %unranked = bufferization.to_memref %any : memref<*xi8>
  return
}
