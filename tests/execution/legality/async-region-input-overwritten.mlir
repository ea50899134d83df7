// %sum must not be written over %t while async.execute reads %t.
// EXPECT: 21
// EXPECT: 42
func.func private @usleep(i32) -> i32
func.func @main() {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k21 = arith.constant 21 : i32
  %delay = arith.constant 200000 : i32
  %t = tensor.from_elements %k21, %k1 : tensor<2xi32>
  %token = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    %status = func.call @usleep(%delay) : (i32) -> i32
    %old = tensor.extract %t[%c0] : tensor<2xi32>
    vector.print %old : i32
    "async.yield"() : () -> ()
  }) : () -> !async.token
  %e = tensor.empty() : tensor<2xi32>
  %sum = linalg.add ins(%t, %t : tensor<2xi32>, tensor<2xi32>) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %new = tensor.extract %sum[%c0] : tensor<2xi32>
  "async.await"(%token) : (!async.token) -> ()
  vector.print %new : i32
  return
}
