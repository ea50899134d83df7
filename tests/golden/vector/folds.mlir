// RUN: --canonicalize
// REFERENCE: valid

!t = tensor<8xf32>
!m = memref<8xf32>
!v = vector<4xf32>

// A write elsewhere stays, and so does one of what a mask has padded.
func.func @tensors(%t: !t, %i: index, %j: index, %s: f32, %mask: vector<4xi1>) -> (!t, !t, !t) {
  %read = vector.transfer_read %t[%i], %s : !t, !v
  %back = vector.transfer_write %read, %t[%i] : !v, !t
  %elsewhere = vector.transfer_write %read, %t[%j] : !v, !t
  %masked = vector.transfer_read %t[%i], %s, %mask : !t, !v
  %padded = vector.transfer_write %masked, %t[%i] : !v, !t
  return %back, %elsewhere, %padded : !t, !t, !t
}

// The second write undoes the store, so it stays.
func.func @buffers(%m: !m, %i: index, %s: f32) {
  %cast = memref.cast %m : !m to memref<?xf32>
  %read = vector.transfer_read %cast[%i], %s : memref<?xf32>, !v
  vector.transfer_write %read, %m[%i] : !v, !m
  memref.store %s, %m[%i] : !m
  vector.transfer_write %read, %m[%i] : !v, !m
  return
}
