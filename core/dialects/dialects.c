#include "core/dialects/dialects.h"

#include "core/text/text.h"

static const struct dialect *const dialects[] = {
    &affine_dialect,  &arith_dialect,      &async_dialect,   &bufferization_dialect,
    &builtin_dialect, &cf_dialect,         &complex_dialect, &func_dialect,
    &gpu_dialect,     &index_dialect,      &linalg_dialect,  &math_dialect,
    &memref_dialect,  &ml_program_dialect, &scf_dialect,     &shape_dialect,
    &tensor_dialect,  &tosa_dialect,       &ub_dialect,      &vector_dialect,
    nullptr,
};

struct context *context_create_default(void)
{
    struct context *context = context_create(dialects);
    context->type_text = type_to_text;
    return context;
}
