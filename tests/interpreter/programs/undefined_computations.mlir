// STOPS: arith.remui: integer division by zero
func.func @main() {
  %a = arith.constant dense<[1, 0]> : tensor<2xi8>
  %0 = arith.remui %a, %a : tensor<2xi8>
  return
}
// -----
// STOPS: arith.divsi: the signed division of -128 by -1 overflows
func.func @main() {
  %a = arith.constant dense<-128> : tensor<2xi8>
  %b = arith.constant dense<-1> : tensor<2xi8>
  %0 = linalg.map { arith.divsi } ins(%a, %b : tensor<2xi8>, tensor<2xi8>) outs(%a : tensor<2xi8>)
  return
}
// -----
// An uninitialized divisor, or an uninitialized value that is not selected, is harmless.
// EXPECT: 8
// STOPS: vector.print: an uninitialized value is used as a printed value
func.func @main() {
  %a = arith.constant 8 : i8
  %true = arith.constant true
  %poison = arith.shli %a, %a : i8
  %quotient = arith.divui %a, %poison : i8
  %selected = arith.select %true, %a, %quotient : i8
  vector.print %selected : i8
  vector.print %quotient : i8
  return
}
// -----
// STOPS: vector.print: an uninitialized value is used as a printed value
func.func @main() {
  %a = arith.constant dense<1.0> : tensor<3xf32>
  %empty = tensor.empty() : tensor<f32>
  %sum = linalg.dot ins(%a, %a : tensor<3xf32>, tensor<3xf32>) outs(%empty : tensor<f32>) -> tensor<f32>
  %0 = tensor.extract %sum[] : tensor<f32>
  vector.print %0 : f32
  return
}
// -----
// STOPS: linalg.copy: expected dimension 0 of operand #1 to have size 3, but got 2
func.func @main() {
  %c2 = arith.constant 2 : index
  %a = arith.constant dense<1.0> : tensor<3xf32>
  %b = tensor.empty(%c2) : tensor<?xf32>
  %0 = linalg.copy ins(%a : tensor<3xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  return
}
// -----
// STOPS: linalg.conv_1d: index 4 is out of bounds for dimension 0 of operand #0, which has size 4
func.func @main() {
  %c4 = arith.constant 4 : index
  %a = arith.constant dense<1.0> : tensor<3xf32>
  %b = tensor.empty(%c4) : tensor<?xf32>
  %0 = linalg.conv_1d ins(%b, %a : tensor<?xf32>, tensor<3xf32>) outs(%a : tensor<3xf32>) -> tensor<3xf32>
  return
}
// -----
// STOPS: arith.addi: cannot compute with elements of type 'i128'
func.func @main() {
  %a = arith.constant 1 : i128
  %0 = arith.addi %a, %a : i128
  return
}
