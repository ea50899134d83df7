func.func @f(%a: tensor<4xi32>) -> tensor<4xi32> {
  %0 = linalg.map { arith.mul4 } ins(%a, %a : tensor<4xi32>, tensor<4xi32>) outs(%a : tensor<4xi32>)
  return %0 : tensor<4xi32>
}


