module {
  func.func private @use(memref<4xf32, strided<[9223372036854775807]>>)
  func.func private @argument_or_new(%arg0: i1, %arg1: memref<4xf32, strided<[9223372036854775807]>>) -> memref<4xf32, strided<[9223372036854775807]>> {
    %alloc = memref.alloc() : memref<4xf32, strided<[9223372036854775807]>>
    %0 = arith.select %arg0, %arg1, %alloc : memref<4xf32, strided<[9223372036854775807]>>
    return %0 : memref<4xf32, strided<[9223372036854775807]>>
  }
  func.func @caller(%arg0: i1, %arg1: memref<4xf32, strided<[9223372036854775807]>>) {
    %0 = call @argument_or_new(%arg0, %arg1) : (i1, memref<4xf32, strided<[9223372036854775807]>>) -> memref<4xf32, strided<[9223372036854775807]>>
    call @use(%0) : (memref<4xf32, strided<[9223372036854775807]>>) -> ()
    return
  }
}

