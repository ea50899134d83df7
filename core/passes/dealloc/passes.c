#include "core/passes/dealloc/dealloc_passes.h"

static bool run_ownership_pass(struct job *job, struct op *root, const void *options)
{
    struct dealloc_result result;
    if (!insert_frees(job, root, options, &result))
        return false;
    struct module_pass_state *state = pass_get_module_state(job, root);
    state->has_dealloc_ops = result.has_dealloc_ops;
    state->needs_dealloc_cleanup = result.needs_cleanup;
    return true;
}

static const struct pass_def ownership_pass = {
    .name = "ownership-based-buffer-deallocation",
    .summary = "Free every heap buffer, with flags and comparisons only where ownership is dynamic",
    .options = ownership_option_table,
    .options_size = sizeof(struct ownership_options),
    .run = run_ownership_pass,
};

static bool has_dealloc_ops(struct job *job, const struct op *root)
{
    return pass_get_module_state(job, root)->has_dealloc_ops;
}

static bool needs_dealloc_cleanup(struct job *job, const struct op *root)
{
    return pass_get_module_state(job, root)->needs_dealloc_cleanup;
}

const struct pass_condition dealloc_ops_condition = {"bufd-if-dealloc-ops", has_dealloc_ops};
const struct pass_condition dealloc_cleanup_condition = {"bufd-if-dealloc-cleanup", needs_dealloc_cleanup};

const struct pass_def *const dealloc_passes[] = {
    &expand_realloc_pass,          &ownership_pass, &simplify_deallocations_pass, &lower_deallocations_pass,
    &bufferization_to_memref_pass, nullptr,
};
