// Deallocation runs while tensors still alias the buffers of a branch, a loop and an earlier block.
// FIRST: --buffer-deallocation-pipeline
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @read_choice(%c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %t = scf.if %c -> !t {
    %m = memref.alloc() : !m
    linalg.fill ins(%k1 : i32) outs(%m : !m)
    %t = bufferization.to_tensor %m restrict writable : !m to !t
    scf.yield %t : !t
  } else {
    %t = tensor.splat %k2 : !t
    scf.yield %t : !t
  }
  %v = tensor.extract %t[%c0] : !t
  return %v : i32
}
func.func private @read_last(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %start = tensor.splat %k1 : !t
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %start) -> !t {
    %m = memref.alloc() : !m
    %x = tensor.extract %old[%c0] : !t
    %y = arith.addi %x, %x : i32
    linalg.fill ins(%y : i32) outs(%m : !m)
    %t = bufferization.to_tensor %m restrict writable : !m to !t
    scf.yield %t : !t
  }
  %v = tensor.extract %last[%c0] : !t
  return %v : i32
}
func.func private @read_block_argument(%c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %k5 = arith.constant 5 : i32
  %k6 = arith.constant 6 : i32
  %other = tensor.splat %k6 : !t
  cf.cond_br %c, ^make, ^read(%other : !t)
^make:
  %m = memref.alloc() : !m
  linalg.fill ins(%k5 : i32) outs(%m : !m)
  %made = bufferization.to_tensor %m restrict writable : !m to !t
  cf.br ^read(%made : !t)
^read(%t: !t):
  %v = tensor.extract %t[%c0] : !t
  return %v : i32
}
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %c3 = arith.constant 3 : index
  %a = func.call @read_choice(%true) : (i1) -> i32
  vector.print %a : i32
  %b = func.call @read_choice(%false) : (i1) -> i32
  vector.print %b : i32
  %c = func.call @read_last(%c3) : (index) -> i32
  vector.print %c : i32
  %d = func.call @read_block_argument(%true) : (i1) -> i32
  vector.print %d : i32
  %e = func.call @read_block_argument(%false) : (i1) -> i32
  vector.print %e : i32
  return
}
// EXPECT: 1
// EXPECT: 2
// EXPECT: 8
// EXPECT: 5
// EXPECT: 6
