// PIPELINE: bufd-refill,bufd-tile{min-peak-bytes=0 min-tile-bytes=0 min-tile-extent=0},bufd-default
module {
  func.func private @s0(%arg0: tensor<4x4xi32>) -> tensor<4x4xi32> {
    return %arg0 : tensor<4x4xi32>
  }
  func.func @entry(%arg0: tensor<4x4xi32>, %arg1: tensor<4xi32>) {
    %c2 = arith.constant 2 : index
    %0 = arith.cmpi ne, %c2, %c2 : index
    %1 = scf.execute_region -> tensor<4x4xi32> {
      %2 = func.call @s0(%arg0) : (tensor<4x4xi32>) -> tensor<4x4xi32>
      %3 = linalg.max ins(%2, %2 : tensor<4x4xi32>, tensor<4x4xi32>) outs(%2 : tensor<4x4xi32>) -> tensor<4x4xi32>
      cf.cond_br %0, ^bb1, ^bb2(%2 : tensor<4x4xi32>)
    ^bb1:  // pred: ^bb0
      cf.br ^bb2(%3 : tensor<4x4xi32>)
    ^bb2(%4: tensor<4x4xi32>):  // 2 preds: ^bb0, ^bb1
      scf.yield %4 : tensor<4x4xi32>
    }
    return
  }
}
