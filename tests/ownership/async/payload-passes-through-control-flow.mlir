// An !async.value of a buffer passes through a select, a conditional, a loop and a branch.
// The task whose value is not selected is never awaited.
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
!v = !async.value<!m>
func.func private @through_select(%c: i1) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t1, %v1 = async.execute -> !v {
    %m = func.call @make(%c1) : (index) -> !m
    async.yield %m : !m
  }
  %t2, %v2 = async.execute -> !v {
    %m = func.call @make(%c2) : (index) -> !m
    async.yield %m : !m
  }
  %v = arith.select %c, %v1, %v2 : !v
  %m = async.await %v : !v
  func.call @print_first(%m) : (!m) -> ()
  return
}
func.func private @through_conditional(%c: i1) attributes {no_inline} {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %v = scf.if %c -> !v {
    %t, %inner = async.execute -> !v {
      %m = func.call @make(%c3) : (index) -> !m
      async.yield %m : !m
    }
    scf.yield %inner : !v
  } else {
    %t, %inner = async.execute -> !v {
      %m = func.call @make(%c4) : (index) -> !m
      async.yield %m : !m
    }
    scf.yield %inner : !v
  }
  %m = async.await %v : !v
  func.call @print_first(%m) : (!m) -> ()
  return
}
func.func private @through_loop(%n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %t, %first = async.execute -> !v {
    %m = func.call @make(%c5) : (index) -> !m
    async.yield %m : !m
  }
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%previous = %first) -> !v {
    %token, %next = async.execute (%previous as %old: !v) -> !v {
      %new = memref.alloc() : !m
      linalg.add ins(%old, %old : !m, !m) outs(%new : !m)
      async.yield %new : !m
    }
    scf.yield %next : !v
  }
  cf.br ^exit(%last : !v)
^exit(%v: !v):
  %m = async.await %v : !v
  func.call @print_first(%m) : (!m) -> ()
  return
}
func.func @main() {
  %c3 = arith.constant 3 : index
  %false = arith.constant false
  %true = arith.constant true
  func.call @through_select(%true) : (i1) -> ()
  func.call @through_select(%false) : (i1) -> ()
  func.call @through_conditional(%true) : (i1) -> ()
  func.call @through_conditional(%false) : (i1) -> ()
  func.call @through_loop(%c3) : (index) -> ()
  return
}
