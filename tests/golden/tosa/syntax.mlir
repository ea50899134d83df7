// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same
tosa.variable @state = dense<1.0> : tensor<4xf32>
tosa.variable @other {test.a} : tensor<?xf32>
func.func @main(%a: tensor<4xf32>, %c: tensor<i1>, %i: tensor<4xi32>, %s: tensor<4xi8>, %x: tensor<4x32xf32>) -> tensor<4xf32> {
  %k = "tosa.const"() <{values = dense<1.0> : tensor<4xf32>}> : () -> tensor<4xf32>
  %shape = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.reshape %a, %shape : (tensor<4xf32>, !tosa.shape<2>) -> tensor<2x2xf32>
  %0 = tosa.maximum %a, %k {nan_mode = IGNORE} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = tosa.minimum %a, %k {nan_mode = PROPAGATE} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = tosa.clamp %a {max_val = 1.0 : f32, min_val = 0.0 : f32, nan_mode = #tosa.nan_mode<IGNORE>, test.b = 1} : (tensor<4xf32>) -> tensor<4xf32>
  %3 = tosa.apply_scale %i, %i, %s {rounding_mode = DOUBLE_ROUND} : (tensor<4xi32>, tensor<4xi32>, tensor<4xi8>) -> tensor<4xi32>
  %q:2 = tosa.cast_to_block_scaled %x {block_size = BLOCK_SIZE_32} : (tensor<4x32xf32>) -> (tensor<4x32xf4E2M1FN>, tensor<4x1xf8E8M0FNU>)
  %4 = tosa.cond_if %c : tensor<i1> -> tensor<4xf32> {
    tosa.yield %0 : tensor<4xf32>
  } else {
    tosa.yield %1 : tensor<4xf32>
  }
  %5 = tosa.cond_if %c (%y = %a) : tensor<i1> (tensor<4xf32>) -> tensor<4xf32> {
  ^bb0(%y: tensor<4xf32>):
    tosa.yield %y : tensor<4xf32>
  } else {
  ^bb0(%y: tensor<4xf32>):
    tosa.yield %y : tensor<4xf32>
  } {test.a}
  %6 = tosa.while_loop (%y = %a) : (tensor<4xf32>) -> tensor<4xf32> {
    tosa.yield %c : tensor<i1>
  } do {
  ^bb0(%y: tensor<4xf32>):
    tosa.yield %y : tensor<4xf32>
  } attributes {test.a}
  %7 = tosa.variable_read @state : tensor<4xf32>
  tosa.variable_write @state, %7 : tensor<4xf32>
  return %6 : tensor<4xf32>
}
