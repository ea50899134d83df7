// Only the run can tell how large %old is, so its bytes are unknown.
// Write 4096 in place of the question mark and they become known.
!row = tensor<?xf32>

func.func @update(%old: !row, %value: f32, %i: index) -> (!row, !row) {
  %new = tensor.insert %value into %old[%i] : !row
  return %new, %old : !row, !row
}
