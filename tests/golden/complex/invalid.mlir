// RUN: --split-input-file

func.func @f() {
  %0 = complex.constant [1.0 : f32] : complex<f32>
  return
}

// -----

func.func @f() {
  %0 = complex.constant [1.0, 2.0] : complex<f32>
  return
}

// -----

func.func @f(%z: complex<f32>) {
  %0 = complex.bitcast %z : complex<f32> to i32
  return
}

// -----

func.func @f(%f: f32) {
  %0 = complex.bitcast %f : f32 to i32
  return
}

// -----

func.func @f(%z: complex<f32>) {
  %0 = "complex.re"(%z) : (complex<f32>) -> f64
  return
}

// -----

func.func @f(%z: complex<i32>) {
  %0 = complex.add %z, %z : complex<i32>
  return
}
