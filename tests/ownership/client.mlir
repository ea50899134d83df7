func.func private @argument_or_new(i1, memref<?xi32>, i32) -> memref<?xi32>
func.func private @perhaps_one_buffer(i1, i32) -> (memref<?xi32>, memref<?xi32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k9 = arith.constant 9 : i32
  %true = arith.constant true
  %start:2 = call @perhaps_one_buffer(%true, %k9) : (i1, i32) -> (memref<?xi32>, memref<?xi32>)
  %last = scf.for %i = %c0 to %c4 step %c1 iter_args(%carried = %start#1) -> memref<?xi32> {
    %n = arith.index_cast %i : index to i32
    %odd = arith.trunci %n : i32 to i1
    %pair:2 = func.call @perhaps_one_buffer(%odd, %n) : (i1, i32) -> (memref<?xi32>, memref<?xi32>)
    %r = func.call @argument_or_new(%odd, %carried, %n) : (i1, memref<?xi32>, i32) -> memref<?xi32>
    %x = memref.load %r[%c1] : memref<?xi32>
    vector.print %x : i32
    %next = arith.select %odd, %pair#1, %r : memref<?xi32>
    scf.yield %next : memref<?xi32>
  }
  %y = memref.load %last[%c0] : memref<?xi32>
  vector.print %y : i32
  return
}
// EXPECT: 0 0 2 2 3
