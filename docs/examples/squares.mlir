// Exits with 1 + 4 + 9 + 16.
func.func @main() -> i32 {
  %numbers = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %zero = arith.constant dense<0> : tensor<i32>
  %empty = tensor.empty() : tensor<4xi32>
  %squares = linalg.mul ins(%numbers, %numbers : tensor<4xi32>, tensor<4xi32>)
                        outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  %total = linalg.reduce { arith.addi } ins(%squares : tensor<4xi32>) outs(%zero : tensor<i32>) dimensions = [0]
  %result = tensor.extract %total[] : tensor<i32>
  return %result : i32
}
