// The buffer allocated in the before region of scf.while becomes its result, but never crosses the back edge. buffer-loop-hoisting can allocate it once.
// PASSES: --buffer-loop-hoisting --buffer-deallocation-pipeline
func.func @kernel(%limit: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %k0 = arith.constant 0 : i32
  %k2 = arith.constant 2 : i32
  %last = scf.while (%i = %k0) : (i32) -> memref<2xi32> {
    %m = memref.alloc() : memref<2xi32>
    memref.store %i, %m[%c1] : memref<2xi32>
    %continue = arith.cmpi slt, %i, %limit : i32
    scf.condition(%continue) %m : memref<2xi32>
  } do {
  ^bb0(%b: memref<2xi32>):
    %v = memref.load %b[%c1] : memref<2xi32>
    %next = arith.addi %v, %k2 : i32
    scf.yield %next : i32
  }
  %r = memref.load %last[%c1] : memref<2xi32>
  return %r : i32
}
func.func @main() {
  %k19 = arith.constant 19 : i32
  %r = func.call @kernel(%k19) : (i32) -> i32
  vector.print %r : i32
  return
}

// EXPECT: 20
// AT-MOST: default allocs=1
