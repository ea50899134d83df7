#include "clients/delegation/mlir_passes.h"

/* Passes for tests and for single targets are omitted. */
static const char *const name_lists[] = {
    " affine-data-copy-generate affine-expand-index-ops affine-expand-index-ops-as-affine ",
    " affine-fold-memref-alias-ops affine-loop-coalescing affine-loop-fusion ",
    " affine-loop-invariant-code-motion affine-loop-normalize affine-loop-tile affine-loop-unroll ",
    " affine-loop-unroll-jam affine-parallelize affine-pipeline-data-transfer affine-raise-from-memref ",
    " affine-scalrep affine-simplify-min-max affine-simplify-structures affine-super-vectorize ",
    " affine-super-vectorizer-test arith-emulate-unsupported-floats arith-emulate-wide-int arith-expand ",
    " arith-int-range-narrowing arith-unsigned-when-equivalent async-func-to-async-runtime ",
    " async-parallel-for async-runtime-policy-based-ref-counting async-runtime-ref-counting ",
    " async-runtime-ref-counting-opt async-to-async-runtime bubble-down-memory-space-casts ",
    " buffer-deallocation-pipeline buffer-deallocation-simplification buffer-hoisting ",
    " buffer-loop-hoisting buffer-results-to-out-params bufferization-lower-deallocations canonicalize ",
    " composite-fixed-point-pass control-flow-sink convert-affine-for-to-gpu convert-amdgpu-to-rocdl ",
    " convert-arith-to-amdgpu convert-arith-to-apfloat convert-arith-to-arm-sme convert-arith-to-emitc ",
    " convert-arith-to-llvm convert-arith-to-spirv convert-arm-sme-to-llvm convert-arm-sme-to-scf ",
    " convert-async-to-llvm convert-bufferization-to-memref convert-cf-to-llvm convert-cf-to-spirv ",
    " convert-complex-to-libm convert-complex-to-llvm convert-complex-to-rocdl-library-calls ",
    " convert-complex-to-spirv convert-complex-to-standard convert-elementwise-to-linalg ",
    " convert-func-to-emitc convert-func-to-llvm convert-func-to-spirv convert-gpu-to-llvm-spv ",
    " convert-gpu-to-nvvm convert-gpu-to-rocdl convert-gpu-to-spirv convert-index-to-llvm ",
    " convert-index-to-spirv convert-linalg-to-affine-loops convert-linalg-to-loops ",
    " convert-linalg-to-parallel-loops convert-linalg-to-std convert-math-to-apfloat ",
    " convert-math-to-emitc convert-math-to-funcs convert-math-to-libm convert-math-to-llvm ",
    " convert-math-to-rocdl convert-math-to-spirv convert-math-to-xevm convert-memref-to-emitc ",
    " convert-memref-to-spirv convert-nvgpu-to-nvvm convert-nvvm-to-llvm convert-openacc-to-scf ",
    " convert-openmp-to-llvm convert-parallel-loops-to-gpu convert-pdl-to-pdl-interp convert-scf-to-cf ",
    " convert-scf-to-emitc convert-scf-to-openmp convert-scf-to-spirv convert-shape-constraints ",
    " convert-shape-to-std convert-shard-to-mpi convert-spirv-to-llvm convert-tensor-to-linalg ",
    " convert-tensor-to-spirv convert-to-emitc convert-to-llvm convert-ub-to-llvm convert-ub-to-spirv ",
    " convert-vector-to-amx convert-vector-to-arm-sme convert-vector-to-gpu convert-vector-to-llvm ",
    " convert-vector-to-scf convert-vector-to-spirv convert-vector-to-xegpu convert-xegpu-to-xevm ",
    " convert-xevm-to-llvm cse decorate-spirv-composite-type-layout drop-equivalent-buffer-results ",
    " duplicate-function-elimination eliminate-empty-tensors empty-tensor-to-alloc-tensor ",
    " enable-arm-streaming ensure-debug-info-scope-on-llvm-func expand-realloc expand-strided-metadata ",
    " finalize-memref-to-llvm flatten-memref fold-memref-alias-ops fold-tensor-subset-ops ",
    " generate-runtime-verification gpu-async-region gpu-decompose-memrefs gpu-eliminate-barriers ",
    " gpu-kernel-outlining gpu-launch-sink-index-computations gpu-lower-to-nvvm-pipeline ",
    " gpu-lower-to-xevm-pipeline gpu-map-parallel-loops gpu-module-to-binary gpu-to-llvm inline ",
    " int-range-optimizations lift-cf-to-scf linalg-block-pack-matmul linalg-detensorize ",
    " linalg-fold-into-elementwise linalg-fold-unit-extent-dims linalg-fuse-elementwise-ops ",
    " linalg-generalize-named-ops linalg-inline-scalar-operands linalg-morph-ops ",
    " linalg-specialize-generic-ops llvm-add-comdats llvm-legalize-for-export ",
    " llvm-optimize-for-nvvm-target llvm-request-c-wrappers llvm-target-to-data-layout ",
    " llvm-target-to-target-features llvm-use-default-visibility loop-invariant-code-motion ",
    " loop-invariant-subset-hoisting lower-affine lower-host-to-llvm lower-quant-ops ",
    " lower-sparse-foreach-to-scf lower-sparse-iteration-to-scf lower-sparse-ops-to-foreach ",
    " lower-vector-mask lower-vector-multi-reduction lower-vector-to-from-elements-to-shuffle-tree ",
    " map-memref-spirv-storage-class math-expand-ops math-extend-to-supported-types math-sincos-fusion ",
    " math-uplift-to-fma mem2reg memref-emulate-wide-int memref-expand mlprogram-pipeline-globals ",
    " normalize-memrefs normalize-quant-types offload-livein-value-canonicalization ",
    " omp-offload-privatization-prepare one-shot-bufferize optimize-allocation-liveness ",
    " outline-shape-computation ownership-based-buffer-deallocation pre-sparsification-rewrite ",
    " promote-buffers-to-stack reconcile-unrealized-casts reify-result-shapes remove-dead-values ",
    " remove-shape-constraints resolve-ranked-shaped-type-result-dims resolve-shaped-type-result-dims ",
    " rocdl-attach-target sccp scf-for-loop-canonicalization scf-for-loop-peeling ",
    " scf-for-loop-range-folding scf-for-loop-specialization scf-for-to-while scf-forall-to-for ",
    " scf-forall-to-parallel scf-parallel-for-to-nested-fors scf-parallel-loop-fusion ",
    " scf-parallel-loop-specialization scf-parallel-loop-tiling set-llvm-module-datalayout ",
    " shape-to-shape-lowering simplify-depthwise-conv slice-analysis-test snapshot-op-locations ",
    " sparsification sparsification-and-bufferization sparsifier sroa stage-sparse-ops strip-debuginfo ",
    " strip-func-quant-types symbol-dce symbol-privatize topological-sort tosa-arith-const-to-tosa-const ",
    " tosa-attach-target tosa-convert-integer-type-to-signless tosa-infer-shapes ",
    " tosa-layerwise-constant-fold tosa-make-broadcastable tosa-narrow-f64-to-f32 tosa-narrow-i64-to-i32 ",
    " tosa-optional-decompositions tosa-reduce-transposes tosa-test-quant-utils tosa-to-arith ",
    " tosa-to-linalg tosa-to-linalg-named tosa-to-linalg-pipeline tosa-to-mlprogram tosa-to-scf ",
    " tosa-to-tensor tosa-validate transform-dialect-check-uses transform-infer-effects ",
    " transform-interpreter transform-preload-library wrap-emitc-func-in-class ",
};

bool name_list_contains(const char *names, struct str name)
{
    for (const char *start = names + 1; *start;) {
        size_t length = strcspn(start, " ");
        if (str_equal(name, (struct str){start, length}))
            return true;
        start += length + 1;
    }
    return false;
}

bool mlir_has_pass(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(name_lists); i++)
        if (name_list_contains(name_lists[i], name))
            return true;
    return false;
}
