// A callee returns a container of containers of dynamically sized buffers. Another frees one buffer.
!row = memref<?xf32>
!cell = memref<!row>
func.func private @build(%n: index) -> memref<?x!cell> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %table = memref.alloc(%n) : memref<?x!cell>
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %cell = memref.alloc() : !cell
    %row = memref.alloc(%i) : !row
    memref.store %row, %cell[] : !cell
    memref.store %cell, %table[%i] : memref<?x!cell>
  }
  return %table : memref<?x!cell>
}
func.func private @pop(%table: memref<?x!cell>, %i: index) -> index attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %cell = memref.load %table[%i] : memref<?x!cell>
  %row = memref.load %cell[] : !cell
  %size = memref.dim %row, %c0 : !row
  memref.dealloc %row : !row
  return %size : index
}
func.func @main() {
  %c7 = arith.constant 7 : index
  %c20 = arith.constant 20 : index
  %table = func.call @build(%c20) : (index) -> memref<?x!cell>
  %size = func.call @pop(%table, %c7) : (memref<?x!cell>, index) -> index
  vector.print %size : index
  return
}
// EXPECT: 7
