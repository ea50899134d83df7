// RUN: --allow-unregistered-dialect
// RUN: --allow-unregistered-dialect --mlir-print-op-generic
// REFERENCE: same

func.func @all(%z: complex<f32>, %f: f32, %i: i64) {
  %0 = complex.abs %z : complex<f32>
  %1 = complex.angle %z : complex<f32>
  %2 = complex.conj %z : complex<f32>
  %3 = complex.cos %z : complex<f32>
  %4 = complex.exp %z : complex<f32>
  %5 = complex.expm1 %z : complex<f32>
  %6 = complex.im %z : complex<f32>
  %7 = complex.log %z : complex<f32>
  %8 = complex.log1p %z : complex<f32>
  %9 = complex.neg %z : complex<f32>
  %10 = complex.re %z : complex<f32>
  %11 = complex.rsqrt %z : complex<f32>
  %12 = complex.sign %z : complex<f32>
  %13 = complex.sin %z : complex<f32>
  %14 = complex.sqrt %z : complex<f32>
  %15 = complex.tan %z : complex<f32>
  %16 = complex.tanh %z : complex<f32>
  %17 = complex.add %z, %z : complex<f32>
  %18 = complex.atan2 %z, %z : complex<f32>
  %19 = complex.div %z, %z : complex<f32>
  %20 = complex.eq %z, %z : complex<f32>
  %21 = complex.mul %z, %z : complex<f32>
  %22 = complex.neq %z, %z : complex<f32>
  %23 = complex.pow %z, %z : complex<f32>
  %24 = complex.sub %z, %z : complex<f32>
  %25 = complex.mul %z, %z fastmath<fast> : complex<f32>
  %26 = complex.powi %z, %i : complex<f32>, i64
  %27 = complex.create %f, %f : complex<f32>
  %28 = complex.bitcast %z : complex<f32> to i64
  %29 = complex.constant [0.5, -1.0] : complex<f64>
  %30 = complex.constant [0.5 : f32, 1.0 : f32] : complex<f32>
  return
}
