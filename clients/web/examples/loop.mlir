// Each trip reads the old state while it writes the new one, so they cannot
// share a buffer. Compare what the pipelines allocate over 100 trips.
!state = tensor<256x256xf32>

func.func @power(%step: !state) -> !state {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %trips = arith.constant 100 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %first = tensor.empty() : !state
  %start = linalg.fill ins(%one : f32) outs(%first : !state) -> !state
  %last = scf.for %i = %c0 to %trips step %c1
      iter_args(%old = %start) -> !state {
    %empty = tensor.empty() : !state
    %zeros = linalg.fill ins(%zero : f32) outs(%empty : !state) -> !state
    %new = linalg.matmul ins(%step, %old : !state, !state)
             outs(%zeros : !state) -> !state
    scf.yield %new : !state
  }
  return %last : !state
}
