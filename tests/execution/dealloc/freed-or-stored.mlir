// The program frees a buffer in one branch, and stores it in a local container in the other.
!m = memref<4xi32>
func.func private @free_or_store(%frees: i1, %x: i32) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  scf.if %frees {
    memref.dealloc %m : !m
  } else {
    %cell = memref.alloca() : memref<!m>
    memref.store %m, %cell[] : memref<!m>
    %loaded = memref.load %cell[] : memref<!m>
    %v = memref.load %loaded[%c0] : !m
    vector.print %v : i32
  }
  return
}
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %k5 = arith.constant 5 : i32
  func.call @free_or_store(%true, %k5) : (i1, i32) -> ()
  func.call @free_or_store(%false, %k5) : (i1, i32) -> ()
  return
}
// EXPECT: 5
