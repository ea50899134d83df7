// RUN: --allow-unregistered-dialect
// REFERENCE: same
!many = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, memref<2xf32, affine_map<(i) -> (i + 1)>>>
func.func private @scalars(i1, si7, ui4096, index, bf16, none, complex<i8>, tuple<>, !many)
func.func private @tensors(tensor<f32>, tensor<*xi1>, tensor<0xf32>, tensor<? x 4 x vector<2xf16>>, tensor<4xi8, "enc">)
func.func private @vectors(vector<f32>, vector<[4]x2x[1]xindex>)
func.func private @memrefs(memref<*xf32, 3>, memref<4xf32, 0>, memref<2xmemref<f32>, "shared">, memref<4xf32, 1 : i32>,
                           memref<4xf32, affine_map<(d0) -> (d0)>>, memref<?x4xf32, strided<[?, -1], offset: ?>, 2>)
func.func private @functions(() -> (), (i1) -> (i1, i1), () -> (() -> i1)) -> (() -> ())
func.func private @others(!my.thing<4 x [f32]>, !my<plain>, !my<"quoted">)
