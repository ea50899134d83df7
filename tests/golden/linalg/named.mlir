// RUN:
// RUN: --mlir-print-op-generic
// REFERENCE: same
// Every loop has an extent of its own, so a wrong indexing map cannot verify. The generic form shows the
// maps and the bodies.

func.func @fill_rng_2d(%a: f64, %b: f64, %c: i32, %d: tensor<2x3xf32>) {
  %0 = linalg.fill_rng_2d
      ins(%a, %b, %c : f64, f64, i32) outs(%d : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

func.func @matmul(%a: tensor<2x4xf16>, %b: tensor<4x3xf16>, %c: tensor<2x3xf32>) {
  %0 = linalg.matmul
      ins(%a, %b : tensor<2x4xf16>, tensor<4x3xf16>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

func.func @batch_matmul(%a: tensor<2x3x5xi8>, %b: tensor<2x5x4xi8>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.batch_matmul
      ins(%a, %b : tensor<2x3x5xi8>, tensor<2x5x4xi8>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

func.func @batch_reduce_matmul(%a: tensor<2x3x5xi16>, %b: tensor<2x5x4xi16>, %c: tensor<3x4xi32>) {
  %0 = linalg.batch_reduce_matmul
      ins(%a, %b : tensor<2x3x5xi16>, tensor<2x5x4xi16>) outs(%c : tensor<3x4xi32>) -> tensor<3x4xi32>
  return
}

func.func @quantized_matmul(%a: tensor<2x4xi8>, %b: tensor<4x3xi8>, %c: i32, %d: i32, %e: tensor<2x3xi32>) {
  %0 = linalg.quantized_matmul
      ins(%a, %b, %c, %d : tensor<2x4xi8>, tensor<4x3xi8>, i32, i32) outs(%e : tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

func.func @quantized_batch_matmul(%a: tensor<2x3x5xi8>, %b: tensor<2x5x4xi8>, %c: i32, %d: i32, %e: tensor<2x3x4xi32>) {
  %0 = linalg.quantized_batch_matmul
      ins(%a, %b, %c, %d : tensor<2x3x5xi8>, tensor<2x5x4xi8>, i32, i32) outs(%e : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}

func.func @mmt4d(%a: tensor<2x4x5x7xi8>, %b: tensor<3x4x6x7xi8>, %c: tensor<2x3x5x6xf32>) {
  %0 = linalg.mmt4d
      ins(%a, %b : tensor<2x4x5x7xi8>, tensor<3x4x6x7xi8>) outs(%c : tensor<2x3x5x6xf32>) -> tensor<2x3x5x6xf32>
  return
}

func.func @batch_mmt4d(%a: tensor<2x3x5x6x8xi16>, %b: tensor<2x4x5x7x8xi16>, %c: tensor<2x3x4x6x7xi32>) {
  %0 = linalg.batch_mmt4d
      ins(%a, %b : tensor<2x3x5x6x8xi16>, tensor<2x4x5x7x8xi16>) outs(%c : tensor<2x3x4x6x7xi32>) -> tensor<2x3x4x6x7xi32>
  return
}

func.func @matvec(%a: tensor<2x3xf32>, %b: tensor<3xf32>, %c: tensor<2xf32>) {
  %0 = linalg.matvec
      ins(%a, %b : tensor<2x3xf32>, tensor<3xf32>) outs(%c : tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @vecmat(%a: tensor<3xf16>, %b: tensor<3x2xf16>, %c: tensor<2xf32>) {
  %0 = linalg.vecmat
      ins(%a, %b : tensor<3xf16>, tensor<3x2xf16>) outs(%c : tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @batch_matvec(%a: tensor<2x3x4xi8>, %b: tensor<2x4xi8>, %c: tensor<2x3xf32>) {
  %0 = linalg.batch_matvec
      ins(%a, %b : tensor<2x3x4xi8>, tensor<2x4xi8>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

func.func @batch_vecmat(%a: tensor<2x4xi16>, %b: tensor<2x4x3xi16>, %c: tensor<2x3xi32>) {
  %0 = linalg.batch_vecmat
      ins(%a, %b : tensor<2x4xi16>, tensor<2x4x3xi16>) outs(%c : tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

func.func @dot(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<f32>) {
  %0 = linalg.dot
      ins(%a, %b : tensor<2xf32>, tensor<2xf32>) outs(%c : tensor<f32>) -> tensor<f32>
  return
}

func.func @conv_1d(%a: tensor<4xf16>, %b: tensor<3xf16>, %c: tensor<2xf32>) {
  %0 = linalg.conv_1d
      ins(%a, %b : tensor<4xf16>, tensor<3xf16>) outs(%c : tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @conv_2d(%a: tensor<5x7xi8>, %b: tensor<4x5xi8>, %c: tensor<2x3xf32>) {
  %0 = linalg.conv_2d
      ins(%a, %b : tensor<5x7xi8>, tensor<4x5xi8>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

func.func @conv_3d(%a: tensor<6x8x10xi16>, %b: tensor<5x6x7xi16>, %c: tensor<2x3x4xi32>) {
  %0 = linalg.conv_3d
      ins(%a, %b : tensor<6x8x10xi16>, tensor<5x6x7xi16>) outs(%c : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}

func.func @conv_1d_nwc_wcf(%a: tensor<2x17x6xf32>, %b: tensor<5x6x4xf32>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x17x6xf32>, tensor<5x6x4xf32>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

func.func @conv_1d_ncw_fcw(%a: tensor<2x5x22xf16>, %b: tensor<3x5x6xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.conv_1d_ncw_fcw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x5x22xf16>, tensor<3x5x6xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

func.func @conv_2d_nhwc_hwcf(%a: tensor<2x20x16x8xi8>, %b: tensor<6x7x8x5xi8>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x20x16x8xi8>, tensor<6x7x8x5xi8>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}

func.func @conv_2d_nhwc_hwcf_q(%a: tensor<2x20x16x8xi8>, %b: tensor<6x7x8x5xi8>, %c: i32, %d: i32, %e: tensor<2x3x4x5xi32>) {
  %0 = linalg.conv_2d_nhwc_hwcf_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b, %c, %d : tensor<2x20x16x8xi8>, tensor<6x7x8x5xi8>, i32, i32) outs(%e : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}

func.func @conv_2d_nhwc_fhwc(%a: tensor<2x20x16x8xf32>, %b: tensor<5x6x7x8xf32>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.conv_2d_nhwc_fhwc {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x20x16x8xf32>, tensor<5x6x7x8xf32>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}

func.func @conv_2d_nhwc_fhwc_q(%a: tensor<2x20x16x8xi8>, %b: tensor<5x6x7x8xi8>, %c: i32, %d: i32, %e: tensor<2x3x4x5xi32>) {
  %0 = linalg.conv_2d_nhwc_fhwc_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b, %c, %d : tensor<2x20x16x8xi8>, tensor<5x6x7x8xi8>, i32, i32) outs(%e : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}

func.func @conv_2d_nchw_fchw(%a: tensor<2x6x25x20xi8>, %b: tensor<3x6x7x8xi8>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.conv_2d_nchw_fchw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x6x25x20xi8>, tensor<3x6x7x8xi8>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}

func.func @conv_2d_nchw_fchw_q(%a: tensor<2x6x25x20xi8>, %b: tensor<3x6x7x8xi8>, %c: i32, %d: i32, %e: tensor<2x3x4x5xi32>) {
  %0 = linalg.conv_2d_nchw_fchw_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b, %c, %d : tensor<2x6x25x20xi8>, tensor<3x6x7x8xi8>, i32, i32) outs(%e : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}

func.func @conv_2d_ngchw_fgchw(%a: tensor<2x3x7x30x24xf32>, %b: tensor<4x3x7x8x9xf32>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.conv_2d_ngchw_fgchw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x3x7x30x24xf32>, tensor<4x3x7x8x9xf32>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}

func.func @conv_2d_ngchw_gfchw(%a: tensor<2x3x7x30x24xf16>, %b: tensor<3x4x7x8x9xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.conv_2d_ngchw_gfchw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x3x7x30x24xf16>, tensor<3x4x7x8x9xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}

func.func @conv_2d_ngchw_gfchw_q(%a: tensor<2x3x7x30x24xi8>, %b: tensor<3x4x7x8x9xi8>, %c: i32, %d: i32, %e: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.conv_2d_ngchw_gfchw_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b, %c, %d : tensor<2x3x7x30x24xi8>, tensor<3x4x7x8x9xi8>, i32, i32) outs(%e : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}

func.func @conv_2d_nhwgc_gfhwc(%a: tensor<2x23x17x5x9xi16>, %b: tensor<5x6x7x8x9xi16>, %c: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.conv_2d_nhwgc_gfhwc {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x23x17x5x9xi16>, tensor<5x6x7x8x9xi16>) outs(%c : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}

func.func @conv_2d_nhwgc_gfhwc_q(%a: tensor<2x23x17x5x9xi8>, %b: tensor<5x6x7x8x9xi8>, %c: i32, %d: i32, %e: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.conv_2d_nhwgc_gfhwc_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b, %c, %d : tensor<2x23x17x5x9xi8>, tensor<5x6x7x8x9xi8>, i32, i32) outs(%e : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}

func.func @conv_3d_ndhwc_dhwcf(%a: tensor<2x23x17x33x10xf16>, %b: tensor<7x8x9x10x6xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.conv_3d_ndhwc_dhwcf {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>}
      ins(%a, %b : tensor<2x23x17x33x10xf16>, tensor<7x8x9x10x6xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}

func.func @conv_3d_ndhwc_dhwcf_q(%a: tensor<2x23x17x33x10xi8>, %b: tensor<7x8x9x10x6xi8>, %c: i32, %d: i32, %e: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.conv_3d_ndhwc_dhwcf_q {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>}
      ins(%a, %b, %c, %d : tensor<2x23x17x33x10xi8>, tensor<7x8x9x10x6xi8>, i32, i32) outs(%e : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}

func.func @conv_3d_ncdhw_fcdhw(%a: tensor<2x7x28x21x39xi16>, %b: tensor<3x7x8x9x10xi16>, %c: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.conv_3d_ncdhw_fcdhw {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>}
      ins(%a, %b : tensor<2x7x28x21x39xi16>, tensor<3x7x8x9x10xi16>) outs(%c : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}

func.func @depthwise_conv_1d_nwc_wc(%a: tensor<2x17x4xf32>, %b: tensor<5x4xf32>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.depthwise_conv_1d_nwc_wc {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x17x4xf32>, tensor<5x4xf32>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

func.func @depthwise_conv_1d_ncw_cw(%a: tensor<2x4x17xf16>, %b: tensor<4x5xf16>, %c: tensor<2x4x3xf32>) {
  %0 = linalg.depthwise_conv_1d_ncw_cw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x4x17xf16>, tensor<4x5xf16>) outs(%c : tensor<2x4x3xf32>) -> tensor<2x4x3xf32>
  return
}

func.func @depthwise_conv_1d_nwc_wcm(%a: tensor<2x20x4xi8>, %b: tensor<6x4x5xi8>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.depthwise_conv_1d_nwc_wcm {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x20x4xi8>, tensor<6x4x5xi8>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}

func.func @depthwise_conv_2d_nhwc_hwc(%a: tensor<2x20x16x5xi16>, %b: tensor<6x7x5xi16>, %c: tensor<2x3x4x5xi32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x20x16x5xi16>, tensor<6x7x5xi16>) outs(%c : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}

func.func @depthwise_conv_2d_nhwc_hwc_q(%a: tensor<2x20x16x5xi8>, %b: tensor<6x7x5xi8>, %c: i32, %d: i32, %e: tensor<2x3x4x5xi32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b, %c, %d : tensor<2x20x16x5xi8>, tensor<6x7x5xi8>, i32, i32) outs(%e : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}

func.func @depthwise_conv_2d_nchw_chw(%a: tensor<2x5x20x16xf16>, %b: tensor<5x6x7xf16>, %c: tensor<2x5x3x4xf32>) {
  %0 = linalg.depthwise_conv_2d_nchw_chw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x5x20x16xf16>, tensor<5x6x7xf16>) outs(%c : tensor<2x5x3x4xf32>) -> tensor<2x5x3x4xf32>
  return
}

func.func @depthwise_conv_2d_nhwc_hwcm(%a: tensor<2x23x17x5xi8>, %b: tensor<7x8x5x6xi8>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x23x17x5xi8>, tensor<7x8x5x6xi8>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}

func.func @depthwise_conv_2d_nhwc_hwcm_q(%a: tensor<2x23x17x5xi8>, %b: tensor<7x8x5x6xi8>, %c: i32, %d: i32, %e: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b, %c, %d : tensor<2x23x17x5xi8>, tensor<7x8x5x6xi8>, i32, i32) outs(%e : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}

func.func @depthwise_conv_3d_ndhwc_dhwc(%a: tensor<2x20x16x31x9xf32>, %b: tensor<6x7x8x9xf32>, %c: tensor<2x3x4x5x9xf32>) {
  %0 = linalg.depthwise_conv_3d_ndhwc_dhwc {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>}
      ins(%a, %b : tensor<2x20x16x31x9xf32>, tensor<6x7x8x9xf32>) outs(%c : tensor<2x3x4x5x9xf32>) -> tensor<2x3x4x5x9xf32>
  return
}

func.func @depthwise_conv_3d_ncdhw_cdhw(%a: tensor<2x9x20x16x31xf16>, %b: tensor<9x6x7x8xf16>, %c: tensor<2x9x3x4x5xf32>) {
  %0 = linalg.depthwise_conv_3d_ncdhw_cdhw {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>}
      ins(%a, %b : tensor<2x9x20x16x31xf16>, tensor<9x6x7x8xf16>) outs(%c : tensor<2x9x3x4x5xf32>) -> tensor<2x9x3x4x5xf32>
  return
}

func.func @depthwise_conv_3d_ndhwc_dhwcm(%a: tensor<2x23x17x33x10xi8>, %b: tensor<7x8x9x10x6xi8>, %c: tensor<2x3x4x5x10x6xf32>) {
  %0 = linalg.depthwise_conv_3d_ndhwc_dhwcm {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>}
      ins(%a, %b : tensor<2x23x17x33x10xi8>, tensor<7x8x9x10x6xi8>) outs(%c : tensor<2x3x4x5x10x6xf32>) -> tensor<2x3x4x5x10x6xf32>
  return
}

func.func @pooling_nwc_sum(%a: tensor<2x17x4xi16>, %b: tensor<5xi16>, %c: tensor<2x3x4xi32>) {
  %0 = linalg.pooling_nwc_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x17x4xi16>, tensor<5xi16>) outs(%c : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}

func.func @pooling_nwc_max(%a: tensor<2x17x4xf32>, %b: tensor<5xf32>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_nwc_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x17x4xf32>, tensor<5xf32>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

func.func @pooling_nwc_max_unsigned(%a: tensor<2x17x4xi8>, %b: tensor<5xi8>, %c: tensor<2x3x4xi32>) {
  %0 = linalg.pooling_nwc_max_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x17x4xi8>, tensor<5xi8>) outs(%c : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}

func.func @pooling_nwc_min(%a: tensor<2x17x4xi8>, %b: tensor<5xi8>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_nwc_min {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x17x4xi8>, tensor<5xi8>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

func.func @pooling_nwc_min_unsigned(%a: tensor<2x17x4xi8>, %b: tensor<5xi8>, %c: tensor<2x3x4xi32>) {
  %0 = linalg.pooling_nwc_min_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x17x4xi8>, tensor<5xi8>) outs(%c : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}

func.func @pooling_ncw_sum(%a: tensor<2x3x19xf32>, %b: tensor<5xf32>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_ncw_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x3x19xf32>, tensor<5xf32>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

func.func @pooling_ncw_max(%a: tensor<2x3x19xf16>, %b: tensor<5xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_ncw_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>}
      ins(%a, %b : tensor<2x3x19xf16>, tensor<5xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}

func.func @pooling_nhwc_sum(%a: tensor<2x20x16x5xi8>, %b: tensor<6x7xi8>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.pooling_nhwc_sum {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x20x16x5xi8>, tensor<6x7xi8>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}

func.func @pooling_nhwc_max(%a: tensor<2x20x16x5xi16>, %b: tensor<6x7xi16>, %c: tensor<2x3x4x5xi32>) {
  %0 = linalg.pooling_nhwc_max {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x20x16x5xi16>, tensor<6x7xi16>) outs(%c : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}

func.func @pooling_nhwc_max_unsigned(%a: tensor<2x20x16x5xi8>, %b: tensor<6x7xi8>, %c: tensor<2x3x4x5xi32>) {
  %0 = linalg.pooling_nhwc_max_unsigned {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x20x16x5xi8>, tensor<6x7xi8>) outs(%c : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}

func.func @pooling_nhwc_min(%a: tensor<2x20x16x5xf16>, %b: tensor<6x7xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.pooling_nhwc_min {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x20x16x5xf16>, tensor<6x7xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}

func.func @pooling_nhwc_min_unsigned(%a: tensor<2x20x16x5xi8>, %b: tensor<6x7xi8>, %c: tensor<2x3x4x5xi32>) {
  %0 = linalg.pooling_nhwc_min_unsigned {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x20x16x5xi8>, tensor<6x7xi8>) outs(%c : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}

func.func @pooling_nchw_sum(%a: tensor<2x3x22x19xi16>, %b: tensor<6x7xi16>, %c: tensor<2x3x4x5xi32>) {
  %0 = linalg.pooling_nchw_sum {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x3x22x19xi16>, tensor<6x7xi16>) outs(%c : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}

func.func @pooling_nchw_max(%a: tensor<2x3x22x19xf32>, %b: tensor<6x7xf32>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.pooling_nchw_max {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>}
      ins(%a, %b : tensor<2x3x22x19xf32>, tensor<6x7xf32>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}

func.func @pooling_ndhwc_sum(%a: tensor<2x23x17x33x6xf16>, %b: tensor<7x8x9xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.pooling_ndhwc_sum {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>}
      ins(%a, %b : tensor<2x23x17x33x6xf16>, tensor<7x8x9xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}

func.func @pooling_ndhwc_max(%a: tensor<2x23x17x33x6xi8>, %b: tensor<7x8x9xi8>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.pooling_ndhwc_max {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>}
      ins(%a, %b : tensor<2x23x17x33x6xi8>, tensor<7x8x9xi8>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}

func.func @pooling_ndhwc_min(%a: tensor<2x23x17x33x6xi16>, %b: tensor<7x8x9xi16>, %c: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.pooling_ndhwc_min {strides = dense<[2, 3, 4]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>}
      ins(%a, %b : tensor<2x23x17x33x6xi16>, tensor<7x8x9xi16>) outs(%c : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}

!f = tensor<2x?xf32>
!i = tensor<2x?xi32>
!b = tensor<2x?xi1>
!c = tensor<2x?xcomplex<f32>>

func.func @elementwise(%f: !f, %i: !i, %b: !b, %c: !c) {
  %0 = linalg.exp ins(%f : !f) outs(%f : !f) -> !f
  %1 = linalg.log ins(%f : !f) outs(%f : !f) -> !f
  %2 = linalg.abs ins(%f : !f) outs(%f : !f) -> !f
  %3 = linalg.ceil ins(%f : !f) outs(%f : !f) -> !f
  %4 = linalg.floor ins(%f : !f) outs(%f : !f) -> !f
  %5 = linalg.negf ins(%f : !f) outs(%f : !f) -> !f
  %6 = linalg.reciprocal ins(%f : !f) outs(%f : !f) -> !f
  %7 = linalg.round ins(%f : !f) outs(%f : !f) -> !f
  %8 = linalg.sqrt ins(%f : !f) outs(%f : !f) -> !f
  %9 = linalg.rsqrt ins(%f : !f) outs(%f : !f) -> !f
  %10 = linalg.square ins(%f : !f) outs(%f : !f) -> !f
  %11 = linalg.tanh ins(%f : !f) outs(%f : !f) -> !f
  %12 = linalg.erf ins(%f : !f) outs(%f : !f) -> !f
  %13 = linalg.add ins(%f, %f : !f, !f) outs(%f : !f) -> !f
  %14 = linalg.add ins(%i, %i : !i, !i) outs(%i : !i) -> !i
  %15 = linalg.add ins(%b, %b : !b, !b) outs(%b : !b) -> !b
  %16 = linalg.add ins(%c, %c : !c, !c) outs(%c : !c) -> !c
  %17 = linalg.sub ins(%f, %f : !f, !f) outs(%f : !f) -> !f
  %18 = linalg.sub ins(%i, %i : !i, !i) outs(%i : !i) -> !i
  %19 = linalg.sub ins(%c, %c : !c, !c) outs(%c : !c) -> !c
  %20 = linalg.mul ins(%f, %f : !f, !f) outs(%f : !f) -> !f
  %21 = linalg.mul ins(%i, %i : !i, !i) outs(%i : !i) -> !i
  %22 = linalg.mul ins(%b, %b : !b, !b) outs(%b : !b) -> !b
  %23 = linalg.mul ins(%c, %c : !c, !c) outs(%c : !c) -> !c
  %24 = linalg.div ins(%f, %f : !f, !f) outs(%f : !f) -> !f
  %25 = linalg.div ins(%i, %i : !i, !i) outs(%i : !i) -> !i
  %26 = linalg.div ins(%c, %c : !c, !c) outs(%c : !c) -> !c
  %27 = linalg.div_unsigned ins(%i, %i : !i, !i) outs(%i : !i) -> !i
  %28 = linalg.max ins(%f, %f : !f, !f) outs(%f : !f) -> !f
  %29 = linalg.max ins(%i, %i : !i, !i) outs(%i : !i) -> !i
  %30 = linalg.max ins(%b, %b : !b, !b) outs(%b : !b) -> !b
  %31 = linalg.min ins(%f, %f : !f, !f) outs(%f : !f) -> !f
  %32 = linalg.min ins(%i, %i : !i, !i) outs(%i : !i) -> !i
  %33 = linalg.powf ins(%f, %f : !f, !f) outs(%f : !f) -> !f
  %34 = linalg.select ins(%b, %f, %f : !b, !f, !f) outs(%f : !f) -> !f
  %35 = linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(%f : !f) outs(%f : !f) -> !f
  %36 = linalg.elementwise kind=#linalg.elementwise_kind<max_unsigned> ins(%i, %i : !i, !i) outs(%i : !i) -> !i
  %37 = linalg.elementwise kind=#linalg.elementwise_kind<min_unsigned> ins(%i, %i : !i, !i) outs(%i : !i) -> !i
  %38 = linalg.elementwise kind=#linalg.elementwise_kind<select> ins(%b, %i, %i : !b, !i, !i) outs(%i : !i) -> !i
  %39 = linalg.copy ins(%f : !f) outs(%i : !i) -> !i
  %40 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%f : !f) outs(%i : !i) -> !i
  %41 = linalg.copy ins(%i : !i) outs(%f : !f) -> !f
  %42 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%i : !i) outs(%f : !f) -> !f
  %43 = linalg.copy ins(%b : !b) outs(%i : !i) -> !i
  %44 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%b : !b) outs(%i : !i) -> !i
  %45 = linalg.copy ins(%i : !i) outs(%b : !b) -> !b
  %46 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%i : !i) outs(%b : !b) -> !b
  %47 = linalg.copy ins(%f : !f) outs(%c : !c) -> !c
  %48 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%f : !f) outs(%c : !c) -> !c
  %49 = linalg.copy ins(%i : !i) outs(%c : !c) -> !c
  %50 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%i : !i) outs(%c : !c) -> !c
  return
}
