// RUN: --split-input-file

func.func @f(%i: i32) {
  %0 = math.exp %i : i32
  return
}

// -----

func.func @f(%f: f32, %t: tensor<4xf32>) {
  %0 = math.fpowi %t, %f : tensor<4xf32>, f32
  return
}
