!d = tensor<?xi32>
!s = tensor<?x?xi32>
func.func @symmetric(%a: !s) -> !s attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : !s
  %e = tensor.empty(%n, %n) : !s
  %own = linalg.add ins(%a, %a : !s, !s) outs(%e : !s) -> !s
  %t = linalg.transpose ins(%own : !s) outs(%e : !s) permutation = [1, 0]
  %d = linalg.sub ins(%t, %own : !s, !s) outs(%own : !s) -> !s
  %back = linalg.transpose ins(%d : !s) outs(%d : !s) permutation = [1, 0]
  %m = linalg.matmul ins(%back, %t : !s, !s) outs(%d : !s) -> !s
  return %m : !s
}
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
  %a = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %any = tensor.cast %a : tensor<2x2xi32> to !s
  %r = call @symmetric(%any) : (!s) -> !s
  %flat = tensor.collapse_shape %r [[0, 1]] : !s into !d
  call @show(%flat) : (!d) -> ()
  return
}
// EXPECT: -8 -14 2 12
