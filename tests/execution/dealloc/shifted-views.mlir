// memref.view gives a buffer another address, which must not hide that it is the same allocation.
!m = memref<i32>
func.func @either(%c: i1, %x: i32) -> (!m, !m) {
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %bytes = memref.alloc() : memref<12xi8>
  %other = memref.alloc() : !m
  %first = memref.view %bytes[%c4][] : memref<12xi8> to !m
  %second = memref.view %bytes[%c8][] : memref<12xi8> to !m
  %chosen = arith.select %c, %first, %other : !m
  %also = arith.select %c, %second, %other : !m
  memref.store %x, %chosen[] : !m
  memref.store %x, %also[] : !m
  return %chosen, %also : !m, !m
}

func.func private @show(%c: i1, %x: i32) {
  %a, %b = call @either(%c, %x) : (i1, i32) -> (!m, !m)
  %u = memref.load %a[] : !m
  %v = memref.load %b[] : !m
  vector.print %u : i32
  vector.print %v : i32
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %k3 = arith.constant 3 : i32
  call @show(%true, %k3) : (i1, i32) -> ()
  call @show(%false, %k3) : (i1, i32) -> ()
  return
}
// EXPECT: 3 3 3 3
