// RUN: --bufd-default
// REFERENCE: valid

// As in `upstream`, what a recursive function returns has a fully dynamic layout, even if it is always new.
func.func private @fresh(%again: i1) -> tensor<4xf32> {
  %r = scf.if %again -> tensor<4xf32> {
    %no = arith.constant false
    %inner = func.call @fresh(%no) : (i1) -> tensor<4xf32>
    scf.yield %inner : tensor<4xf32>
  } else {
    %one = arith.constant 1.0 : f32
    %ones = tensor.splat %one : tensor<4xf32>
    scf.yield %ones : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

func.func @passes_it_on(%again: i1) -> tensor<4xf32> {
  %r = call @fresh(%again) : (i1) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @copies_it(%again: i1, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %r = call @fresh(%again) : (i1) -> tensor<4xf32>
  %changed = tensor.insert %x into %r[%i] : tensor<4xf32>
  %old = tensor.extract %r[%i] : tensor<4xf32>
  return %changed, %old : tensor<4xf32>, f32
}
