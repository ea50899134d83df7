// RUN: --canonicalize
// REFERENCE: valid

!any = tensor<?xf32>
!t = tensor<8xf32>

func.func @cast_chains(%t: !t) -> (!t, tensor<*xf32>) {
  %0 = tensor.cast %t : !t to !any
  %1 = tensor.cast %0 : !any to !t
  %2 = tensor.cast %0 : !any to tensor<*xf32>
  return %1, %2 : !t, tensor<*xf32>
}

// The direct cast would not verify.
func.func @cast_chain_stays(%t: !t) -> tensor<9xf32> {
  %0 = tensor.cast %t : !t to !any
  %1 = tensor.cast %0 : !any to tensor<9xf32>
  return %1 : tensor<9xf32>
}

func.func @sizes(%any: !any, %t: !t, %n: index, %s: f32) -> (index, index, index, index, index, !any) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %empty = tensor.empty(%n) : tensor<1x?xf32>
  %slice = tensor.extract_slice %empty[0, 0] [1, %n] [1, 1] : tensor<1x?xf32> to !any
  %filled = linalg.fill ins(%s : f32) outs(%any : !any) -> !any
  %inserted = tensor.insert %s into %filled[%n] : !any
  %static = tensor.dim %t, %c0 : !t
  %of_slice = tensor.dim %slice, %c0 : !any
  %of_dest = tensor.dim %inserted, %c0 : !any
  %out_of_range = tensor.dim %t, %c3 : !t
  %rank = tensor.rank %any : !any
  %three = tensor.empty(%c3) : !any
  return %static, %of_slice, %of_dest, %out_of_range, %rank, %three : index, index, index, index, index, !any
}

func.func @identity_slices(%t: !t, %other: !t, %any: !any, %part: tensor<2xf32>, %n: index)
    -> (!t, !t, !any, !t, tensor<2xf32>) {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %any, %c0 : !any
  %whole = tensor.extract_slice %t[0] [8] [1] : !t to !t
  %replaced = tensor.insert_slice %other into %t[0] [8] [1] : !t into !t
  %all = tensor.extract_slice %any[0] [%size] [1] : !any to !any
  %taken = tensor.extract_slice %t[%n] [2] [1] : !t to tensor<2xf32>
  %put_back = tensor.insert_slice %taken into %t[%n] [2] [1] : tensor<2xf32> into !t
  %put = tensor.insert_slice %part into %t[%n] [2] [1] : tensor<2xf32> into !t
  %taken_back = tensor.extract_slice %put[%n] [2] [1] : !t to tensor<2xf32>
  return %whole, %replaced, %all, %put_back, %taken_back : !t, !t, !any, !t, tensor<2xf32>
}

func.func @constants_and_casts_into_slices(%t: !t, %part: tensor<2xf32>, %any: !any, %n: index)
    -> (!any, !any, !t, f32) {
  %c2 = arith.constant 2 : index
  %cast = tensor.cast %t : !t to !any
  %cast_part = tensor.cast %part : tensor<2xf32> to !any
  %0 = tensor.extract_slice %cast[%c2] [%c2] [%c2] : !any to !any
  %1 = tensor.insert_slice %cast_part into %cast[%c2] [%n] [1] : !any into !any
  %2 = tensor.insert_slice %any into %t[0] [%c2] [1] : !any into !t
  %3 = tensor.extract %cast[%n] : !any
  return %0, %1, %2, %3 : !any, !any, !t, f32
}

func.func @constant_size_in_parallel_write(%t: !t, %any: !any) -> !t {
  %c2 = arith.constant 2 : index
  %0 = scf.forall (%i) in (4) shared_outs(%out = %t) -> !t {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %any into %out[%i] [%c2] [4] : !any into !t
    }
  }
  return %0 : !t
}

// It may never run, and as a number the offset would not verify.
func.func @out_of_bounds_constant_stays(%t: !t) -> tensor<2xf32> {
  %c7 = arith.constant 7 : index
  %0 = tensor.extract_slice %t[%c7] [2] [1] : !t to tensor<2xf32>
  return %0 : tensor<2xf32>
}

// Two dynamic sizes may split another way than they did, so the last pair stays.
func.func @reshapes(%t: !t, %grid: tensor<?x?xf32>, %n: index) -> (!t, !t, tensor<?x?xf32>) {
  %same = tensor.collapse_shape %t [[0]] : !t into !t
  %split = tensor.expand_shape %t [[0, 1]] output_shape [2, 4] : !t into tensor<2x4xf32>
  %joined = tensor.collapse_shape %split [[0, 1]] : tensor<2x4xf32> into !t
  %flat = tensor.collapse_shape %grid [[0, 1]] : tensor<?x?xf32> into !any
  %regrown = tensor.expand_shape %flat [[0, 1]] output_shape [%n, %n] : !any into tensor<?x?xf32>
  return %same, %joined, %regrown : !t, !t, tensor<?x?xf32>
}
