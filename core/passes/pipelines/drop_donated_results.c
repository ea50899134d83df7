/* bufd-drop-donated-results: drops each donated result from its function's signature. Where bufferization did
 * not compute the result in its argument, the function copies it there before it returns. */
#include "core/analysis/buffers/flow.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/buffer_roots.h"
#include "core/ir/symbols.h"
#include "core/passes/dealloc/dealloc.h"
#include "core/passes/pipelines/donation.h"
#include "core/passes/utils/signature.h"

struct dropper {
    struct job *job;
    const struct buffer_flow *flow;
};

/* `is_overwritten` is by argument. */
static bool may_be_overwritten(const struct dropper *dropper, const struct block *entry,
                               const bool *is_overwritten, const struct value *buffer)
{
    const struct value *root = buffer_find_view_root(buffer);
    if (root->block == entry)
        return is_overwritten[root->index];
    const struct buffer_node *node = buffer_flow_get_node(dropper->flow, root);
    return !node || node->provenance & (PROVENANCE_PARAMETER | PROVENANCE_UNKNOWN);
}

/* The copies take effect together, so each returned buffer that one of them may overwrite is saved first. */
static void copy_to_donors(const struct dropper *dropper, const struct block *entry, const uint32_t *donors,
                           struct op *return_op)
{
    struct job *job = dropper->job;
    struct builder builder = builder_create_before(job, return_op);
    bool *is_overwritten = ARENA_ARRAY(&job->scratch, bool, entry->argument_count);
    bool has_copy = false;
    for (uint32_t i = 0; i < return_op->operand_count; i++)
        if (donors[i] != NO_DONOR &&
            !memref_is_same_view(job, op_get_operand(return_op, i), entry->arguments[donors[i]]))
            has_copy = is_overwritten[donors[i]] = true;
    for (uint32_t i = 0; has_copy && i < return_op->operand_count; i++) {
        struct operand *returned = &return_op->operands[i];
        const struct type *type = returned->value->type;
        if (!type_is_memref(type) || (donors[i] != NO_DONOR && !is_overwritten[donors[i]]) ||
            !may_be_overwritten(dropper, entry, is_overwritten, returned->value))
            continue;
        builder.cause = cause_create(job, CAUSE_FUNCTION_ABI, site_from_operand(returned));
        operand_set(returned, build_buffer_copy(&builder, returned->value, type));
    }
    for (uint32_t i = 0; i < return_op->operand_count; i++) {
        if (donors[i] == NO_DONOR || !is_overwritten[donors[i]])
            continue;
        builder.cause = cause_create(job, CAUSE_FUNCTION_ABI, site_from_operand(&return_op->operands[i]));
        memref_build_copy(&builder, op_get_operand(return_op, i), entry->arguments[donors[i]]);
    }
}

static bool drop_donated_results(struct job *job, const struct call_node *node, const void *dropper)
{
    if (!symbol_is_public(node->function) || node->callers.count)
        return true;
    uint32_t *donors = donation_find_donors(job, node->function);
    if (!donors)
        return false;
    uint32_t result_count = function_get_type(node->function)->result_count;
    struct result_change *changes = ARENA_ARRAY(&job->scratch, struct result_change, result_count);
    attr_vec attrs = signature_get_attrs(job, node->function, "arg_attrs", node->body->argument_count);
    for (uint32_t i = 0; i < result_count; i++) {
        if (donors[i] == NO_DONOR || !type_is_memref(node->body->arguments[donors[i]]->type)) {
            donors[i] = NO_DONOR;
            continue;
        }
        changes[i] = (struct result_change){RESULT_DONATED, donors[i]};
        attrs.items[donors[i]] =
            dictionary_set_entry(job, attrs.items[donors[i]], ALIASING_OUTPUT_ATTR, nullptr);
    }
    signature_set_attrs(job, node->function, "arg_attrs", attrs);
    op_vec returns = function_get_returns(job, node->function);
    for (uint32_t i = 0; i < returns.count; i++)
        copy_to_donors(dropper, node->body, donors, returns.items[i]);
    signature_drop_results(job, node, changes);
    return true;
}

static bool run_drop_donated_results(struct job *job, struct op *root, const void *)
{
    struct dropper dropper = {job, buffer_flow_build(job, root, nullptr, nullptr)};
    return change_signatures(job, root, true, drop_donated_results, &dropper);
}

const struct pass_def drop_donated_results_pass = {
    .name = "bufd-drop-donated-results",
    .summary = "Drop the results that are written to an argument, after bufferization",
    .run = run_drop_donated_results,
    .needs_module = true,
};
