// Two structured ops count through a callee and a memref, in bodies that fusion would interleave.
!t = tensor<4xi32>
#id = affine_map<(d0) -> (d0)>
memref.global "private" @counter : memref<i32> = dense<0>
func.func private @next() -> i32 {
  %k1 = arith.constant 1 : i32
  %g = memref.get_global @counter : memref<i32>
  %v = memref.load %g[] : memref<i32>
  %n = arith.addi %v, %k1 : i32
  memref.store %n, %g[] : memref<i32>
  return %v : i32
}
func.func @main() {
  %c1 = arith.constant 1 : index
  %k10 = arith.constant 10 : i32
  %g = memref.get_global @counter : memref<i32>
  %e = tensor.empty() : !t
  %before = linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%e : !t) {
  ^bb0(%o: i32):
    %v = memref.load %g[] : memref<i32>
    linalg.yield %v : i32
  } -> !t
  %a = tensor.generate {
  ^bb0(%i: index):
    %v = func.call @next() : () -> i32
    tensor.yield %v : i32
  } : !t
  %b = linalg.map ins(%a, %before : !t, !t) outs(%e : !t) (%x: i32, %y: i32, %o: i32) {
    %v = func.call @next() : () -> i32
    %p = arith.muli %v, %k10 : i32
    %s = arith.addi %p, %x : i32
    %t = arith.addi %s, %y : i32
    linalg.yield %t : i32
  }
  %v = tensor.extract %b[%c1] : !t
  vector.print %v : i32
  return
}
// EXPECT: 51
