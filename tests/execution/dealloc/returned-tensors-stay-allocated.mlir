// Each callee returns one of its own buffers as a tensor, and must not free it. No op frees a returned tensor.
// FIRST: --buffer-deallocation-pipeline
!t = tensor<4xi32>
!m = memref<4xi32>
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
func.func private @from_loop(%keep: i1, %other: !t) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%previous = %other) -> !t {
    %m = func.call @make(%i) : (index) -> !m
    %t = bufferization.to_tensor %m restrict : !m to !t
    scf.yield %t : !t
  }
  %v = tensor.extract %last[%c0] : !t
  vector.print %v : i32
  %chosen = arith.select %keep, %last, %other : !t
  return %chosen : !t
}
func.func private @from_branch(%allocate: i1, %keep: i1, %other: !t) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %first = scf.if %allocate -> !t {
    %m = func.call @make(%c3) : (index) -> !m
    %t = bufferization.to_tensor %m restrict : !m to !t
    scf.yield %t : !t
  } else {
    scf.yield %other : !t
  }
  %v = tensor.extract %first[%c0] : !t
  vector.print %v : i32
  %chosen = arith.select %keep, %first, %other : !t
  return %chosen : !t
}
func.func private @from_container(%keep: i1, %other: !t) -> !t {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %cell = memref.alloca() : memref<!m>
  %m = func.call @make(%c1) : (index) -> !m
  memref.store %m, %cell[] : memref<!m>
  %loaded = memref.load %cell[] : memref<!m>
  %t = bufferization.to_tensor %loaded restrict : !m to !t
  %chosen = arith.select %keep, %t, %other : !t
  return %chosen : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %true = arith.constant true
  %false = arith.constant false
  %other = arith.constant dense<7> : !t
  %a = func.call @from_loop(%true, %other) : (i1, !t) -> !t
  %b = func.call @from_branch(%true, %true, %a) : (i1, i1, !t) -> !t
  %c = func.call @from_branch(%false, %true, %b) : (i1, i1, !t) -> !t
  %d = func.call @from_container(%true, %c) : (i1, !t) -> !t
  %v = tensor.extract %d[%c0] : !t
  vector.print %v : i32
  return
}
// MAY-LEAK
// EXPECT: 2
// EXPECT: 3
// EXPECT: 3
// EXPECT: 1
