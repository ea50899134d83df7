// RUN:
// RUN: --mlir-print-op-generic
// REFERENCE: same

!t = tensor<4x6xf32>

func.func @new_tensors(%t: !t, %s: f32, %n: index) {
  %0 = tensor.empty(%n) {note} : tensor<?x2xf32>
  %1 = tensor.empty() : tensor<f32>
  %2 = tensor.from_elements %s, %s : tensor<2x1xf32>
  %3 = tensor.from_elements : tensor<0xf32>
  %4 = tensor.splat %s : tensor<2xf32>
  %5 = tensor.splat %s[%n, %n] : tensor<?x2x?xf32>
  %6 = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    tensor.yield %j : index
  } : tensor<?x3xindex>
  %7 = tensor.generate { tensor.yield %s : f32 } {note} : tensor<f32>
  %8 = tensor.pad %t nofold low[1, %n] high[2, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %s : f32
  } : !t to tensor<7x?xf32>
  %9 = tensor.concat dim(1) %t, %t : (!t, !t) -> tensor<?x12xf32>
  return
}

func.func @shapes(%t: !t, %any: tensor<*xf32>, %shape: tensor<1xi32>, %one: tensor<f32>, %n: index) {
  %0 = tensor.bitcast %t : !t to tensor<4x?xui32>
  %1 = tensor.cast %any : tensor<*xf32> to tensor<?x6xf32>
  %2 = tensor.dim {note} %any, %n : tensor<*xf32>
  %3 = tensor.rank %any : tensor<*xf32>
  %4 = tensor.reshape %t(%shape) : (!t, tensor<1xi32>) -> tensor<24xf32>
  %5 = tensor.expand_shape %1 [[0, 1], [2]] output_shape [%n, 2, 6] : tensor<?x6xf32> into tensor<?x2x6xf32>
  %6 = tensor.collapse_shape %5 [[0], [1, 2]] : tensor<?x2x6xf32> into tensor<?x12xf32>
  %7 = tensor.expand_shape %one [] output_shape [1, 1] : tensor<f32> into tensor<1x1xf32>
  %8 = tensor.collapse_shape %7 [] : tensor<1x1xf32> into tensor<f32>
  return
}

func.func @parts(%t: !t, %s: f32, %n: index, %where: tensor<3x1xindex>) {
  %0 = tensor.extract %t[%n, %n] : !t
  %1 = tensor.insert %s into %t[%n, %n] : !t
  %2 = tensor.extract_slice %t[%n, 0] [1, %n] [1, 2] : !t to tensor<?xf32>
  %3 = tensor.insert_slice %2 into %t[0, 5] [%n, 1] [%n, 1] {note} : tensor<?xf32> into !t
  %4 = scf.forall (%i) in (4) shared_outs(%out = %t) -> !t {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %2 into %out[%i, 0] [1, %n] [1, 1] : tensor<?xf32> into !t
    }
  }
  %5 = tensor.gather %t[%where] gather_dims([0]) : (!t, tensor<3x1xindex>) -> tensor<3x6xf32>
  %6 = tensor.gather %t[%where] gather_dims([1]) unique : (!t, tensor<3x1xindex>) -> tensor<3x4x1xf32>
  %7 = tensor.scatter %5 into %t[%where] scatter_dims([0]) unique : (tensor<3x6xf32>, !t, tensor<3x1xindex>) -> !t
  return
}
