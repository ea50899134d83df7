!t = tensor<4xi32>
func.func private @show(%t: tensor<?xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %t, %c0 : tensor<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    %x = tensor.extract %t[%i] : tensor<?xi32>
    vector.print %x : i32
  }
  return
}
func.func @main() {
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %v = tensor.from_elements %k1, %k2 : tensor<2xi32>
  %e = tensor.empty() : tensor<2x3xi32>
  %b = linalg.broadcast ins(%v : tensor<2xi32>) outs(%e : tensor<2x3xi32>) dimensions = [1]
  %e2 = tensor.empty() : tensor<3x2xi32>
  %t = linalg.transpose ins(%b : tensor<2x3xi32>) outs(%e2 : tensor<3x2xi32>) permutation = [1, 0]
  %zero = arith.constant dense<0> : tensor<2x2xi32>
  %m = linalg.matmul ins(%b, %t : tensor<2x3xi32>, tensor<3x2xi32>) outs(%zero : tensor<2x2xi32>) -> tensor<2x2xi32>
  %s = linalg.reduce { arith.addi } ins(%b : tensor<2x3xi32>) outs(%v : tensor<2xi32>) dimensions = [1]
  %e3 = tensor.empty() : tensor<2xi32>
  %ones = linalg.fill ins(%k1 : i32) outs(%e3 : tensor<2xi32>) -> tensor<2xi32>
  %flat = tensor.collapse_shape %m [[0, 1]] : tensor<2x2xi32> into !t
  %none = arith.constant dense<0> : tensor<3xi32>
  %conv = linalg.conv_1d ins(%flat, %ones : !t, tensor<2xi32>) outs(%none : tensor<3xi32>) -> tensor<3xi32>
  %s_shown = tensor.cast %s : tensor<2xi32> to tensor<?xi32>
  func.call @show(%s_shown) : (tensor<?xi32>) -> ()
  %conv_shown = tensor.cast %conv : tensor<3xi32> to tensor<?xi32>
  func.call @show(%conv_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 4 8 9 12 18
