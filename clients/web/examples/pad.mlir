// A pad and a concat copy their sources, unless the producers can write
// straight into the result. Switch between `upstream` and `default`.
!image = tensor<222x222xf32>
!padded = tensor<224x224xf32>

func.func @frame(%a: !image, %b: !padded) -> tensor<448x224xf32> {
  %zero = arith.constant 0.0 : f32
  %small = tensor.empty() : !image
  %exp = linalg.exp ins(%a : !image) outs(%small : !image) -> !image
  %top = tensor.pad %exp low[1, 1] high[1, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %zero : f32
  } : !image to !padded
  %large = tensor.empty() : !padded
  %bottom = linalg.abs ins(%b : !padded) outs(%large : !padded) -> !padded
  %both = tensor.concat dim(0) %top, %bottom
            : (!padded, !padded) -> tensor<448x224xf32>
  return %both : tensor<448x224xf32>
}
