!t = tensor<4xi32>
#id = affine_map<(i) -> (i)>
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
  %k0 = arith.constant 0 : i32
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %k3 = arith.constant 3 : i32
  %k4 = arith.constant 4 : i32
  %t = tensor.from_elements %k1, %k2, %k3, %k4 : !t
  %e = tensor.empty() : tensor<2xi32>
  %zero = linalg.fill ins(%k0 : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %r = scf.forall (%i) in (2) shared_outs(%out = %t) -> !t {
    %to = affine.apply affine_map<(i) -> (2 * i)>(%i)
    %from = affine.apply affine_map<(i) -> (2 - 2 * i)>(%i)
    %s = tensor.extract_slice %t[%from] [2] [1] : !t to tensor<2xi32>
    %sum = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%s : tensor<2xi32>) outs(%zero : tensor<2xi32>) {
    ^bb0(%x: i32, %acc: i32):
      %y = arith.addi %x, %acc : i32
      linalg.yield %y : i32
    } -> tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %sum into %out[%to] [2] [1] : tensor<2xi32> into !t
    }
  }
  %r_shown = tensor.cast %r : tensor<4xi32> to tensor<?xi32>
  func.call @show(%r_shown) : (tensor<?xi32>) -> ()
  return
}
// EXPECT: 3 4 1 2
