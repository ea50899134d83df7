// Buffers are stored into local containers once, on one path, in a loop, by a callee, and for one iteration.
!m = memref<4xi32>
func.func private @make(%x: i32) -> !m {
  %m = memref.alloc() : !m
  linalg.fill ins(%x : i32) outs(%m : !m)
  return %m : !m
}
func.func private @put(%cell: memref<!m>, %m: !m) {
  memref.store %m, %cell[] : memref<!m>
  return
}
func.func private @print_first(%m: !m) {
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : !m
  vector.print %v : i32
  return
}
func.func private @choose(%overwrite: i1) -> !m {
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %cell = memref.alloca() : memref<!m>
  %first = func.call @make(%k1) : (i32) -> !m
  memref.store %first, %cell[] : memref<!m>
  scf.if %overwrite {
    %second = func.call @make(%k2) : (i32) -> !m
    func.call @put(%cell, %second) : (memref<!m>, !m) -> ()
  }
  %chosen = memref.load %cell[] : memref<!m>
  return %chosen : !m
}
func.func private @fill_table(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.alloc(%n) : memref<?x!m>
  scf.for %i = %c0 to %n step %c1 {
    %x = arith.index_cast %i : index to i32
    %m = memref.alloc() : !m
    linalg.fill ins(%x : i32) outs(%m : !m)
    memref.store %m, %table[%i] : memref<?x!m>
  }
  scf.for %i = %c0 to %n step %c1 {
    %m = memref.load %table[%i] : memref<?x!m>
    %cell = memref.alloc() : memref<!m>
    %k9 = arith.constant 9 : i32
    %local = func.call @make(%k9) : (i32) -> !m
    memref.store %local, %cell[] : memref<!m>
    %loaded = memref.load %cell[] : memref<!m>
    func.call @print_first(%m) : (!m) -> ()
    func.call @print_first(%loaded) : (!m) -> ()
  }
  return
}
func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %a = func.call @choose(%true) : (i1) -> !m
  %b = func.call @choose(%false) : (i1) -> !m
  func.call @print_first(%a) : (!m) -> ()
  func.call @print_first(%b) : (!m) -> ()
  func.call @fill_table(%c0) : (index) -> ()
  func.call @fill_table(%c3) : (index) -> ()
  return
}
// EXPECT: 2
// EXPECT: 1
// EXPECT: 0
// EXPECT: 9
// EXPECT: 1
// EXPECT: 9
// EXPECT: 2
// EXPECT: 9
