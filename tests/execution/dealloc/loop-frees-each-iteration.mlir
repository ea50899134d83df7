// Each of a thousand iterations through an irreducible loop allocates 400 bytes.
!m = memref<100xi32>
func.func @run(%c: i1, %n: i32) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %start = memref.alloc() : !m
  memref.store %one, %start[%c0] : !m
  cf.cond_br %c, ^count(%start : !m), ^test(%start : !m)
^count(%old: !m):
  %new = memref.alloc() : !m
  %value = memref.load %old[%c0] : !m
  %next = arith.addi %value, %one : i32
  memref.store %next, %new[%c0] : !m
  cf.br ^test(%new : !m)
^test(%current: !m):
  %count = memref.load %current[%c0] : !m
  %again = arith.cmpi slt, %count, %n : i32
  cf.cond_br %again, ^count(%current : !m), ^exit
^exit:
  vector.print %count : i32
  return
}

func.func @main() {
  %true = arith.constant true
  %false = arith.constant false
  %n = arith.constant 1000 : i32
  call @run(%true, %n) : (i1, i32) -> ()
  call @run(%false, %n) : (i1, i32) -> ()
  return
}
// EXPECT: 1000 1000
// AT-MOST: upstream peak=800
