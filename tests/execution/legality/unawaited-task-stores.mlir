// A task that is never awaited writes a global, of which main has copied a tensor.
!m = memref<4xi32>
!t = tensor<4xi32>
memref.global "private" @data : !m = dense<3>
func.func private @usleep(i32) -> i32
func.func @main() {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %k50000 = arith.constant 50000 : i32
  %m = memref.get_global @data : !m
  %t = bufferization.to_tensor %m restrict : !m to !t
  %e = tensor.empty() : !t
  %copy = linalg.copy ins(%t : !t) outs(%e : !t) -> !t
  %token = async.execute {
    memref.store %k9, %m[%c0] : !m
    async.yield
  }
  %s = func.call @usleep(%k50000) : (i32) -> i32
  %v = tensor.extract %copy[%c0] : !t
  vector.print %v : i32
  return
}
// EXPECT: 3
