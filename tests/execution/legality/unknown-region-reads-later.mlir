// The region of an unknown op may run after the update, so the update must not be in place.
// PASSES: "--one-shot-bufferize=bufferize-function-boundaries allow-unknown-ops"
// OUTPUT-HAS: memref\.copy
!t = tensor<4xi32>
func.func @f(%t: !t) -> !t {
  %c0 = arith.constant 0 : index
  %k9 = arith.constant 9 : i32
  "my.spawn"() ({
    %v = tensor.extract %t[%c0] : !t
    vector.print %v : i32
    "my.end"() : () -> ()
  }) : () -> ()
  %u = tensor.insert %k9 into %t[%c0] : !t
  return %u : !t
}
