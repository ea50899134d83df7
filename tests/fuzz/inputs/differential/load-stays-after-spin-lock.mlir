// PIPELINE: one-shot-bufferize{bufferize-function-boundaries},ownership-based-buffer-deallocation,stress-hoist
// race: reads element 0 of an allocation, which a concurrent iteration or task writes
module {
  func.func private @make(%arg0: index) -> memref<4xi32> {
    %alloc = memref.alloc() : memref<4xi32>
    return %alloc : memref<4xi32>
  }
  func.func @main() {
    %c3 = arith.constant 3 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %alloc = memref.alloc() : memref<200xmemref<4xi32>>
    %0 = async.create_group %c3 : !async.group
    scf.for %arg0 = %c0 to %c3 step %c1 {
      %token = async.execute {
        %2 = func.call @make(%c3) : (index) -> memref<4xi32>
        memref.store %2, %alloc[%arg0] : memref<200xmemref<4xi32>>
        async.yield
      }
      %1 = async.add_to_group %token, %0 : !async.token
    }
    async.await_all %0
    return
  }
}
