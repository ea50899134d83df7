// PIPELINE: bufd-compact
module {
  func.func private @show(%arg0: tensor<?xi32>) attributes {no_inline} {
    return
  }
  func.func @main() {
    %c66_i32 = arith.constant 66 : i32
    %c3 = arith.constant 3 : index
    %from_elements = tensor.from_elements %c66_i32, %c66_i32, %c66_i32, %c66_i32 : tensor<4xi32>
    %cast = tensor.cast %from_elements : tensor<4xi32> to tensor<?xi32>
    %0:2 = scf.for %arg0 = %c3 to %c3 step %c3 iter_args(%arg1 = %cast, %arg2 = %cast) -> (tensor<?xi32>, tensor<?xi32>) {
      %1 = arith.cmpi ne, %c3, %c3 : index
      %2 = scf.if %1 -> (tensor<?xi32>) {
        scf.yield %arg1 : tensor<?xi32>
      } else {
        scf.yield %arg1 : tensor<?xi32>
      }
      %3 = affine.for %arg3 = 0 to 1 iter_args(%arg4 = %arg2) -> (tensor<?xi32>) {
        %4 = bufferization.materialize_in_destination %arg4 in %arg1 : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
        affine.yield %4 : tensor<?xi32>
      }
      scf.yield %2, %3 : tensor<?xi32>, tensor<?xi32>
    }
    return
  }
}
