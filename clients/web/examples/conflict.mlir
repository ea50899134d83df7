// The caller gets both the old tensor and the new one, so the insert
// cannot reuse the buffer of %old. Return %new twice and see what changes.
!row = tensor<1024xf32>

func.func @update(%value: f32, %i: index) -> (!row, !row) {
  %one = arith.constant 1.0 : f32
  %ones = tensor.splat %one : !row
  %empty = tensor.empty() : !row
  %old = linalg.exp ins(%ones : !row) outs(%empty : !row) -> !row
  %new = tensor.insert %value into %old[%i] : !row
  return %new, %old : !row, !row
}
