// An unranked result is cloned when it is the argument, and freed either way.
// PASSES: --buffer-deallocation-pipeline --convert-bufferization-to-memref
func.func @pick(%c: i1, %argument: memref<*xi32>, %x: i32) -> memref<*xi32> {
  %new = memref.alloc() : memref<2x3xi32>
  linalg.fill ins(%x : i32) outs(%new : memref<2x3xi32>)
  %cast = memref.cast %new : memref<2x3xi32> to memref<*xi32>
  %r = arith.select %c, %argument, %cast : memref<*xi32>
  return %r : memref<*xi32>
}

func.func private @show(%c: i1, %argument: memref<*xi32>) {
  %c1 = arith.constant 1 : index
  %k2 = arith.constant 2 : i32
  %r = call @pick(%c, %argument, %k2) : (i1, memref<*xi32>, i32) -> memref<*xi32>
  %ranked = memref.cast %r : memref<*xi32> to memref<2x3xi32>
  %x = memref.load %ranked[%c1, %c1] : memref<2x3xi32>
  vector.print %x : i32
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %k1 = arith.constant 1 : i32
  %a = memref.alloc() : memref<2x3xi32>
  linalg.fill ins(%k1 : i32) outs(%a : memref<2x3xi32>)
  %cast = memref.cast %a : memref<2x3xi32> to memref<*xi32>
  call @show(%true, %cast) : (i1, memref<*xi32>) -> ()
  call @show(%false, %cast) : (i1, memref<*xi32>) -> ()
  return
}
// EXPECT: 1 2
