// The loop has no iterations, so its allocation of 4 PiB must stay inside it.
// EXPECT: 1
func.func @run(%count: index, %size: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %r = scf.for %i = %c0 to %count step %c1 iter_args(%acc = %k1) -> i32 {
    %t = tensor.splat %acc[%size] : tensor<?xi32>
    %v = tensor.extract %t[%i] : tensor<?xi32>
    %s = arith.addi %acc, %v : i32
    scf.yield %s : i32
  }
  return %r : i32
}
memref.global "private" @sizes : memref<2xindex> = dense<[0, 1125899906842624]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g = memref.get_global @sizes : memref<2xindex>
  %count = memref.load %g[%c0] : memref<2xindex>
  %size = memref.load %g[%c1] : memref<2xindex>
  %r = func.call @run(%count, %size) : (index, index) -> i32
  vector.print %r : i32
  return
}
