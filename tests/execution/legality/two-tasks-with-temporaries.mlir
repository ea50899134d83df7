// Two concurrent tasks and their parent have temporaries of one size, and update one captured tensor.
!m = memref<4xi32>
func.func private @usleep(i32) -> i32
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k7 = arith.constant 7 : i32
  %k8 = arith.constant 8 : i32
  %k10 = arith.constant 10 : i32
  %k20 = arith.constant 20 : i32
  %k30000 = arith.constant 30000 : i32
  %o = memref.alloc() : !m
  %t = tensor.splat %k1 : tensor<64xi32>
  %base = tensor.insert %k2 into %t[%c1] : tensor<64xi32>
  %a = async.execute {
    %u = tensor.insert %k10 into %base[%c0] : tensor<64xi32>
    %s = func.call @usleep(%k30000) : (i32) -> i32
    %w = linalg.add ins(%u, %u : tensor<64xi32>, tensor<64xi32>) outs(%u : tensor<64xi32>) -> tensor<64xi32>
    %v = tensor.extract %w[%c0] : tensor<64xi32>
    memref.store %v, %o[%c0] : !m
    async.yield
  }
  %b = async.execute {
    %u = tensor.insert %k20 into %base[%c0] : tensor<64xi32>
    %s = func.call @usleep(%k30000) : (i32) -> i32
    %w = linalg.add ins(%u, %u : tensor<64xi32>, tensor<64xi32>) outs(%u : tensor<64xi32>) -> tensor<64xi32>
    %v = tensor.extract %w[%c0] : tensor<64xi32>
    memref.store %v, %o[%c1] : !m
    async.yield
  }
  %f = tensor.splat %k7 : tensor<64xi32>
  %g = tensor.insert %k8 into %f[%c1] : tensor<64xi32>
  %x = tensor.extract %g[%c0] : tensor<64xi32>
  async.await %a : !async.token
  async.await %b : !async.token
  %p = memref.load %o[%c0] : !m
  %q = memref.load %o[%c1] : !m
  vector.print %p : i32
  vector.print %q : i32
  vector.print %x : i32
  return
}
// EXPECT: 20
// EXPECT: 40
// EXPECT: 7
