// RUN: --convert-elementwise-to-linalg
// REFERENCE: same
func.func @elementwise(%c: i1, %a: tensor<?x4xf32>, %b: tensor<?x4xf32>) -> (tensor<?x4xi1>, tensor<?x4xf32>) {
  %sum = arith.addf %a, %b fastmath<fast> : tensor<?x4xf32>
  %less = arith.cmpf olt, %sum, %b : tensor<?x4xf32>
  %root = math.sqrt %sum : tensor<?x4xf32>
  %picked = arith.select %c, %root, %a : tensor<?x4xf32>
  return %less, %picked : tensor<?x4xi1>, tensor<?x4xf32>
}
