func.func @argument_or_new(%c: i1, %argument: memref<?xi32>, %x: i32) -> memref<?xi32> {
  %c2 = arith.constant 2 : index
  %r = scf.if %c -> memref<?xi32> {
    scf.yield %argument : memref<?xi32>
  } else {
    %new = memref.alloc(%c2) : memref<?xi32>
    linalg.fill ins(%x : i32) outs(%new : memref<?xi32>)
    scf.yield %new : memref<?xi32>
  }
  return %r : memref<?xi32>
}

func.func @perhaps_one_buffer(%c: i1, %x: i32) -> (memref<?xi32>, memref<?xi32>) {
  %c2 = arith.constant 2 : index
  %a = memref.alloc(%c2) : memref<?xi32>
  %b = memref.alloc(%c2) : memref<?xi32>
  linalg.fill ins(%x : i32) outs(%a : memref<?xi32>)
  linalg.fill ins(%x : i32) outs(%b : memref<?xi32>)
  %second = arith.select %c, %a, %b : memref<?xi32>
  return %a, %second : memref<?xi32>, memref<?xi32>
}
