#include "core/passes/bufferize/lowering_hint.h"

/* The first entry whose prefix starts the op's name applies. */
static const struct lowering {
    const char *passes;
    const char *prefixes[8];
} lowerings[] = {
    {"tosa-optional-decompositions and tosa-to-linalg-named", {"tosa.transpose_conv2d"}},
    {"tosa-to-linalg-named",
     {"tosa.conv", "tosa.depthwise_conv2d", "tosa.matmul", "tosa.avg_pool2d", "tosa.max_pool2d",
      "tosa.transpose"}},
    {"tosa-to-arith", {"tosa.const", "tosa.apply_scale"}},
    {"tosa-to-scf", {"tosa.cond_if", "tosa.while_loop", "tosa.yield", "tosa.scatter"}},
    {"tosa-to-tensor", {"tosa.concat", "tosa.pad", "tosa.reshape", "tosa.slice"}},
    {"tosa-to-mlprogram", {"tosa.variable"}},
    {nullptr, {"tosa.custom"}},
    {"tosa-to-linalg", {"tosa."}},
    {"convert-shape-to-std", {"shape."}},
    {"lower-quant-ops", {"quant."}},
    {"sparsification-and-bufferization", {"sparse_tensor."}},
    {"stablehlo-legalize-to-linalg", {"stablehlo."}},
};

static const char *find_lowering_passes(const struct op *op)
{
    if (op_has_trait(op, OP_ELEMENTWISE))
        return "convert-elementwise-to-linalg";
    for (size_t i = 0; i < COUNT_OF(lowerings); i++)
        for (const char *const *prefix = lowerings[i].prefixes; *prefix; prefix++)
            if (str_starts_with(str_from_text(op->def->name), *prefix))
                return lowerings[i].passes;
    return nullptr;
}

const char *get_lowering_hint(struct job *job, const struct op *op)
{
    const char *passes = find_lowering_passes(op);
    return passes ? arena_printf(&job->scratch, "run %s first", passes)
                  : "lower it first, describe it in an op model";
}
