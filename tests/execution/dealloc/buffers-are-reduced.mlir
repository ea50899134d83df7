// Each iteration and each reduction makes a buffer.
!box = memref<i32>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %k0 = arith.constant 0 : i32
  %zero = memref.alloc() : !box
  memref.store %k0, %zero[] : !box
  %r = scf.parallel (%i) = (%c0) to (%c4) step (%c1) init (%zero) -> !box {
    %m = memref.alloc() : !box
    %x = arith.index_cast %i : index to i32
    memref.store %x, %m[] : !box
    scf.reduce(%m : !box) {
    ^bb0(%a: !box, %b: !box):
      %p = memref.load %a[] : !box
      %q = memref.load %b[] : !box
      %sum = arith.addi %p, %q : i32
      %new = memref.alloc() : !box
      memref.store %sum, %new[] : !box
      scf.reduce.return %new : !box
    }
  }
  %total = memref.load %r[] : !box
  vector.print %total : i32
  return
}
// EXPECT: 6
