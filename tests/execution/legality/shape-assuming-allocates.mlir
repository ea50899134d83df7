// A shape.assuming region yields its own buffer, and updates a tensor that is read later.
// GENERIC
// OUTPUT-HAS: memref\.dealloc
!t = tensor<4xi32>
func.func @f(%t: !t, %w: !shape.witness) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  %r = shape.assuming %w -> !t {
    %u = tensor.insert %k9 into %t[%c0] : !t
    shape.assuming_yield %u : !t
  }
  %a = tensor.extract %r[%c0] : !t
  %b = tensor.extract %t[%c0] : !t
  return %a, %b : i32, i32
}
