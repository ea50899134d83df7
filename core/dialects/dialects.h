/* The built-in dialects. */
#ifndef BUFD_DIALECTS_DIALECTS_H
#define BUFD_DIALECTS_DIALECTS_H

#include "core/ir/context.h"

extern const struct dialect affine_dialect, arith_dialect, async_dialect, bufferization_dialect,
    builtin_dialect, cf_dialect, complex_dialect, func_dialect, gpu_dialect, index_dialect, linalg_dialect,
    math_dialect, memref_dialect, ml_program_dialect, scf_dialect, shape_dialect, tensor_dialect,
    tosa_dialect, ub_dialect, vector_dialect;

/* Creates a context with all built-in dialects. */
struct context *context_create_default(void);

#endif
