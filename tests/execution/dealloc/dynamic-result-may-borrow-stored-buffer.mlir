// Under dynamic ownership, a callee returns its argument, which is stored, or a new buffer. Another returns its stack.
// PASSES: --one-shot-bufferize=bufferize-function-boundaries --buffer-deallocation-pipeline=private-function-dynamic-ownership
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
func.func private @keep_or_replace(%m: !m, %i: index) -> !m {
  %c0 = arith.constant 0 : index
  %keeps = arith.cmpi eq, %i, %c0 : index
  %r = scf.if %keeps -> !m {
    scf.yield %m : !m
  } else {
    %new = func.call @make(%i) : (index) -> !m
    scf.yield %new : !m
  }
  return %r : !m
}
func.func private @from_stack(%x: i32) -> !t {
  %m = memref.alloca() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  %t = bufferization.to_tensor %m restrict writable : !m to !t
  return %t : !t
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k4 = arith.constant 4 : i32
  %k5 = arith.constant 5 : i32
  %k7 = arith.constant 7 : i32
  %cell = memref.alloca() : memref<!m>
  %m = memref.alloc() : !m
  linalg.fill ins(%k7 : i32) outs(%m : !m)
  memref.store %m, %cell[] : memref<!m>
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%old = %m) -> !m {
    %new = func.call @keep_or_replace(%old, %i) : (!m, index) -> !m
    scf.yield %new : !m
  }
  %loaded = memref.load %cell[] : memref<!m>
  func.call @print_first(%loaded) : (!m) -> ()
  func.call @print_first(%last) : (!m) -> ()
  %first = func.call @from_stack(%k4) : (i32) -> !t
  %second = func.call @from_stack(%k5) : (i32) -> !t
  %v = tensor.extract %first[%c0] : !t
  vector.print %v : i32
  return
}
// EXPECT: 7
// EXPECT: 2
// EXPECT: 4
