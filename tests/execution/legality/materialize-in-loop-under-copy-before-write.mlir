// Under copy-before-write, a materialization reaches a memref, and a tensor destination stays readable.
// PASSES: "--one-shot-bufferize=bufferize-function-boundaries copy-before-write" --buffer-deallocation-pipeline
!m = memref<4xi32>
!t = tensor<4xi32>
func.func private @make(%i: index) -> !m {
  %x = arith.index_cast %i : index to i32
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k2 = arith.constant 2 : i32
  %k5 = arith.constant 5 : i32
  %m = func.call @make(%c1) : (index) -> !m
  %s = tensor.splat %k5 : !t
  bufferization.materialize_in_destination %s in writable %m : (!t, !m) -> ()
  func.call @print_first(%m) : (!m) -> ()
  %old = tensor.splat %k2 : !t
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %old) -> !t {
    %n = bufferization.materialize_in_destination %s in %a : (!t, !t) -> !t
    %v = tensor.extract %a[%c0] : !t
    vector.print %v : i32
    scf.yield %n : !t
  }
  return
}
// EXPECT: 5
// EXPECT: 2
// EXPECT: 5
