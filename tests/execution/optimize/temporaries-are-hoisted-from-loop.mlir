// A callee's temporary and a splat accumulator are each allocated once, not on every iteration.
// AT-MOST: default allocs=2
// AT-MOST: compact allocs=1
func.func private @square(%t: tensor<4xi32>) -> tensor<4xi32> {
  %e = tensor.empty() : tensor<4xi32>
  %r = linalg.mul ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %trips = arith.constant 10 : index
  %none = arith.constant 0 : i32
  %zero = arith.constant dense<0> : tensor<i32>
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %total = scf.for %i = %c0 to %trips step %c1 iter_args(%sum = %none) -> i32 {
    %squares = func.call @square(%t) : (tensor<4xi32>) -> tensor<4xi32>
    %dot = linalg.dot ins(%squares, %t : tensor<4xi32>, tensor<4xi32>) outs(%zero : tensor<i32>) -> tensor<i32>
    %cubes = tensor.extract %dot[] : tensor<i32>
    %next = arith.addi %sum, %cubes : i32
    scf.yield %next : i32
  }
  vector.print %total : i32
  return
}
// EXPECT: 1000
