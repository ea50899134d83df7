/* affine.for and affine.if are region branches, which need no rewrite. */
#include "core/passes/bufferize/rewrite/dialect_rewrites.h"

#include "core/dialects/affine/buffer_models.h"

/* Runs only if the op has tensor results, not for tensor ops in its body. */
static bool reject_tensor_reduction(struct bufferizer *bufferizer, struct op *op)
{
    return bufferize_error(bufferizer->job, op,
                           "it reduces a tensor, but only scalars and vectors are supported; use the "
                           "iter_args of an affine.for");
}

const struct op_rewrite affine_rewrites[] = {
    {&affine_parallel_buffer, .rewrite = reject_tensor_reduction},
    {},
};
