// RUN: --buffer-hoisting
// RUN: --buffer-loop-hoisting
// RUN: --promote-buffers-to-stack=max-alloc-size-in-bytes=16
// REFERENCE: valid
!m = memref<4xf32>
func.func private @use(memref<?xf32>)

func.func @branches(%c: i1, %out: !m) {
  %r = scf.if %c -> !m {
    %yielded = memref.alloc() : !m
    scf.yield %yielded : !m
  } else {
    %local = memref.alloc() : !m
    memref.copy %local, %out : !m to !m
    scf.yield %out : !m
  }
  cf.cond_br %c, ^left, ^join(%r : !m)
^left:
  %passed = memref.alloc() : !m
  cf.br ^join(%passed : !m)
^join(%x: !m):
  memref.copy %x, %out : !m to !m
  return
}

func.func @loops(%n: index, %out: !m) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %n step %c1 {
    %r = scf.for %j = %c1 to %n step %c1 iter_args(%x = %out) -> !m {
      %temporary = memref.alloc() : !m
      %sized = memref.alloc(%i) : memref<?xf32>
      %carried = memref.alloc() : !m
      memref.copy %x, %temporary : !m to !m
      func.call @use(%sized) : (memref<?xf32>) -> ()
      memref.dealloc %temporary : !m
      scf.yield %carried : !m
    }
  }
  scf.forall (%k) in (%n) {
    %private = memref.alloc() : !m
    %large = memref.alloc() : memref<5xf32>
    memref.copy %out, %private : !m to !m
  }
  return
}
