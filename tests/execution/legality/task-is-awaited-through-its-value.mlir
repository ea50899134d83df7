// Awaiting the value ends the task, so the next iteration may write the destination in place.
// OUTPUT-HAS: async\.execute
func.func @f(%s: tensor<2xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %e = tensor.empty() : tensor<2xi32>
    %t = bufferization.materialize_in_destination %s in %e : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
    %k, %v = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
      %x = tensor.extract %t[%c0] : tensor<2xi32>
      "async.yield"(%x) : (i32) -> ()
    }) : () -> (!async.token, !async.value<i32>)
    %r = "async.await"(%v) : (!async.value<i32>) -> i32
    vector.print %r : i32
  }
  return
}
