/* All passes, conditions and built-in pipelines. Each directory lists its own passes in its passes.c. */
#include "core/passes/bufferize/bufferize_passes.h"
#include "core/passes/cleanup/cleanup.h"
#include "core/passes/dealloc/dealloc_passes.h"
#include "core/passes/memory/memory_passes.h"
#include "core/passes/pipeline.h"
#include "core/passes/pipelines/named_pipelines.h"
#include "core/passes/tensor/tensor_passes.h"

const struct pass_def *const *const pass_lists[] = {
    pipeline_passes, tensor_passes, bufferize_passes, dealloc_passes, memory_passes, cleanup_passes, nullptr,
};

const struct pass_condition *const pass_conditions[] = {
    &calls_return_buffers_condition,
    &dealloc_ops_condition,
    &dealloc_cleanup_condition,
    nullptr,
};

const struct builtin_pipeline builtin_pipelines[] = {
    {"upstream",
     "one-shot-bufferize{bufferize-function-boundaries "
     "allow-return-allocs-from-loops},buffer-deallocation-pipeline",
     "What mlir-opt does: One-Shot Bufferize across functions, then ownership-based deallocation"},
    {"default", "bufd-default",
     "The same ABI, with fewer copies and allocations and the earliest safe frees"},
    {"compact", "bufd-compact", "The default pipeline, plus transposes as views and temporaries in an arena"},
    {},
};

const struct pass_def *pass_find(struct str name)
{
    for (const struct pass_def *const *const *list = pass_lists; *list; list++)
        for (const struct pass_def *const *pass = *list; *pass; pass++)
            if (str_equal_text(name, (*pass)->name))
                return *pass;
    return nullptr;
}

void pass_add_name_candidates(struct name_matcher *matcher)
{
    for (const struct pass_def *const *const *list = pass_lists; *list; list++)
        for (const struct pass_def *const *pass = *list; *pass; pass++)
            name_matcher_add_candidate(matcher, (*pass)->name);
}

const char *builtin_pipeline_get_text(const char *name)
{
    const struct builtin_pipeline *builtin = builtin_pipelines;
    while (builtin->name && strcmp(builtin->name, name) != 0)
        builtin++;
    return builtin->text;
}
