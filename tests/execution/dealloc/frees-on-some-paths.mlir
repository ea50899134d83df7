// The program frees in one branch, in a loop, and in a callee. The other paths must not leak.
!m = memref<i32>
func.func private @boxed(%x: i32) -> !m {
  %m = memref.alloc() : !m
  memref.store %x, %m[] : !m
  return %m : !m
}

func.func private @release(%m: !m) {
  %x = memref.load %m[] : !m
  vector.print %x : i32
  memref.dealloc %m : !m
  return
}

func.func @run(%c: i1, %n: index, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = call @boxed(%x) : (i32) -> !m
  %b = call @boxed(%x) : (i32) -> !m
  scf.if %c {
    memref.dealloc %a : !m
  } else {
    func.call @release(%b) : (!m) -> ()
  }
  %first = call @boxed(%x) : (i32) -> !m
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> !m {
    %value = memref.load %old[] : !m
    %sum = arith.addi %value, %x : i32
    %new = func.call @boxed(%sum) : (i32) -> !m
    memref.dealloc %old : !m
    scf.yield %new : !m
  }
  %total = memref.load %last[] : !m
  vector.print %total : i32
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %k5 = arith.constant 5 : i32
  call @run(%true, %c3, %k5) : (i1, index, i32) -> ()
  call @run(%false, %c0, %k5) : (i1, index, i32) -> ()
  return
}
// EXPECT: 20 5 5
