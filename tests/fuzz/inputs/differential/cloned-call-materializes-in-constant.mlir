// PIPELINE: bufd-default
module {
  func.func private @s0(%arg0: i1, %arg1: i32, %arg2: tensor<2xi32>) -> tensor<2xi32> {
    %0 = bufferization.materialize_in_destination %arg2 in %arg2 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
    return %arg2 : tensor<2xi32>
  }
  func.func @pick(%arg0: i1) {
    %c0_i32 = arith.constant 0 : i32
    %cst = arith.constant dense<5> : tensor<2xi32>
    %0 = call @s0(%arg0, %c0_i32, %cst) : (i1, i32, tensor<2xi32>) -> tensor<2xi32>
    return
  }
  func.func @main() {
    %true = arith.constant true
    call @pick(%true) : (i1) -> ()
    return
  }
}
