// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},promote-buffers-to-stack,buffer-deallocation-pipeline
// misaligned: requires an alignment of 4, but the address is at offset 4 of an allocation with an alignment of 1
module {
  func.func private @s0(%arg0: i1, %arg1: memref<i32>, %arg2: memref<i32>) -> memref<i32> {
    return %arg2 : memref<i32>
  }
  func.func @either(%arg0: i1, %arg1: i32) -> (memref<i32>, memref<i32>) {
    %c4 = arith.constant 4 : index
    %alloc = memref.alloc() : memref<12xi8>
    %alloc_0 = memref.alloc() : memref<i32>
    %view = memref.view %alloc[%c4][] : memref<12xi8> to memref<i32>
    %0 = call @s0(%arg0, %view, %alloc_0) : (i1, memref<i32>, memref<i32>) -> memref<i32>
    return %0, %alloc_0 : memref<i32>, memref<i32>
  }
  func.func private @show(%arg0: i1, %arg1: i32) {
    %0:2 = call @either(%arg0, %arg1) : (i1, i32) -> (memref<i32>, memref<i32>)
    return
  }
  func.func @main() {
    %false = arith.constant false
    %c3_i32 = arith.constant 3 : i32
    call @show(%false, %c3_i32) : (i1, i32) -> ()
    return
  }
}
