/* The ownership-based-buffer-deallocation pass. ownership_analysis.h describes the algorithm. */

#include "core/dialects/memref/memref.h"
#include "core/ir/effects.h"
#include "core/ir/symbols.h"
#include "core/passes/dealloc/ownership_analysis.h"
#include "core/passes/memory/memory_passes.h"

/* ---- Preparatory rewrites. Each returns whether it changed the IR. */

static bool expand_reallocs(const struct buffer_flow *flow)
{
    bool expanded = false;
    for (uint32_t i = 0; i < flow->frees.count; i++) {
        struct op *op = flow->frees.items[i]->op;
        if (op->def == &memref_realloc_op) {
            expand_realloc(flow->job, op, false);
            expanded = true;
        }
    }
    return expanded;
}

static bool merge_edges_in_regions(const struct buffer_flow *flow)
{
    bool changed = false;
    for (uint32_t i = 0; i < flow->scopes.count; i++) {
        const struct op *scope = VEC_FORWARD(&flow->scopes, i);
        for (uint32_t r = 0; r < scope->region_count; r++) {
            const struct block *entry = scope->regions[r].first;
            const struct block_order *order = entry ? flow->blocks[entry->id].order : nullptr;
            if (order && should_merge_edges(flow, order)) {
                merge_exit_edges(flow->job, &scope->regions[r]);
                changed = true;
            }
        }
    }
    return changed;
}

/* ---- Dynamic ownership */

static bool returns_buffer(const struct type *type)
{
    for (uint32_t i = 0; i < type->result_count; i++)
        if (type_is_memref(type->results[i]))
            return true;
    return false;
}

static void select_dynamic_functions(struct ownership_analysis *analysis)
{
    struct arena *scratch = &analysis->job->scratch;
    op_vec functions = find_internal_functions(analysis->job, analysis->root);
    for (uint32_t i = 0; i < functions.count; i++) {
        const struct type *type = function_get_type(functions.items[i]);
        if (!returns_buffer(type))
            continue;
        VEC_PUSH(scratch, &analysis->dynamic_functions, functions.items[i]);
        map_put(scratch, &analysis->function_results, functions.items[i]->id,
                ARENA_ARRAY(scratch, struct owner, type->result_count));
    }
}

static bool has_static_abi(void *data, const struct op *function)
{
    const struct ownership_analysis *analysis = data;
    return !map_get(&analysis->function_results, function->id);
}

static void require_static_abi(struct ownership_analysis *analysis, const struct op *op, bool is_allocation)
{
    map_remove(&analysis->function_results, op_get_parent_with_trait(op, OP_FUNCTION)->id);
    const struct op *callee =
        is_allocation && op_has_trait(op, OP_CALL) ? call_get_callee(analysis->job, op) : nullptr;
    if (callee)
        map_remove(&analysis->function_results, callee->id);
}

/* A caller cannot borrow a buffer on its callee's stack, so the callee must return a clone. */
static void restore_abi_of_stack_results(struct ownership_analysis *analysis)
{
    const struct buffer_flow *flow = analysis->flow;
    uint32_t *is_returned = ARENA_ARRAY(&analysis->job->scratch, uint32_t, flow->nodes.count);
    for (uint32_t i = 0; i < flow->nodes.count; i++)
        is_returned[i] = flow->nodes.items[i]->is_returned;
    buffer_flow_propagate_maximum(flow, is_returned);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct value *value = flow->nodes.items[i]->value;
        if (is_returned[i] && value && value->op && result_get_buffer_source(value) == BUFFER_STACK)
            require_static_abi(analysis, value->op, false);
    }
}

/* A deferred free requires a buffer that is owned on every execution and is never borrowed by the caller.
 * So the function that contains the free, and the callee that allocated the buffer, keep the static ABI.
 * Returns whether the ABI of any function changed. */
static bool restore_static_abi(struct ownership_analysis *analysis)
{
    const struct container_sets *sets = analysis->container_sets;
    if (!analysis->dynamic_functions.count)
        return false;
    restore_abi_of_stack_results(analysis);
    for (uint32_t i = 0; i < analysis->deferred_frees.count; i++)
        require_static_abi(analysis, analysis->deferred_frees.items[i].node->value->op, true);
    for (uint32_t i = 0; sets && i < sets->uses.count; i++)
        require_static_abi(analysis, sets->uses.items[i].op, sets->uses.items[i].kind == REGISTRY_ADD);
    op_vec *functions = &analysis->dynamic_functions;
    uint32_t old_count = functions->count;
    functions->count = 0;
    for (uint32_t i = 0; i < old_count; i++)
        if (!has_static_abi(analysis, functions->items[i]))
            functions->items[functions->count++] = functions->items[i];
    return functions->count != old_count;
}

/* ---- The pass */

static bool check_tasks_complete(const struct ownership_analysis *analysis)
{
    for (uint32_t i = 0; analysis->flow->completions && i < analysis->flow->nodes.count; i++) {
        const struct buffer_node *node = analysis->flow->nodes.items[i];
        if (!node_may_allocate(node) || !(node->provenance & PROVENANCE_HEAP) ||
            !(node->flags & BUFFER_FLAG_TASK_PENDING) ||
            (node->flags & (BUFFER_FLAG_FREED_LATER | BUFFER_FLAG_UNBOUNDED)))
            continue;
        diag_error(analysis->job, node->value->op->location, "buffer-escapes",
                   "cannot free the buffer that '%s' allocates: an asynchronous op may still use it when the "
                   "function returns; expected the op's token to be awaited on every path",
                   node->value->op->def->name);
        if (node->escaping_op)
            diag_note(analysis->job, node->escaping_op->location, "'%s' uses it here",
                      node->escaping_op->def->name);
        diag_note(analysis->job, node->value->op->location,
                  "to free it yourself, add the attribute bufferization.manual_deallocation");
        return false;
    }
    return true;
}

static bool report_opaque_op(struct job *job, const struct op *op)
{
    diag_error(job, op->location, "unknown-op",
               "cannot free buffers: the effects of '%s' on buffers are unknown; expected an op whose "
               "definition describes them",
               op->def->name);
    diag_note(job, op->location, "an op model can describe its effects and regions; see docs/op-models.md");
    return false;
}

static void rebuild_flow(struct ownership_analysis *analysis, struct arena_mark mark)
{
    arena_release(&analysis->job->scratch, mark);
    analysis->flow = buffer_flow_build(analysis->job, analysis->root, has_static_abi, analysis);
}

/* Builds the flow graph, and rebuilds it after each preparatory rewrite. Most programs need no rewrite. */
static void build_flow(struct ownership_analysis *analysis)
{
    struct arena_mark mark = arena_get_mark(&analysis->job->scratch);
    rebuild_flow(analysis, mark);
    if (analysis->flow->opaque_op)
        return;
    if (serialize_reductions(analysis->flow))
        rebuild_flow(analysis, mark);
    if (join_tasks_with_payloads(analysis->flow))
        rebuild_flow(analysis, mark);
    if (clone_returned_views(analysis))
        rebuild_flow(analysis, mark);
    bool merged_edges = merge_edges_in_regions(analysis->flow);
    analysis->result->needs_cleanup = expand_reallocs(analysis->flow);
    if (merged_edges || analysis->result->needs_cleanup)
        rebuild_flow(analysis, mark);
    find_removable_frees(analysis);
    if (analysis->can_change_symbols && clone_consuming_functions(analysis)) {
        rebuild_flow(analysis, mark);
        find_removable_frees(analysis);
    }
    analyze_deferred_frees(analysis);
    while (prepare_registries(analysis) || restore_static_abi(analysis) || clone_repeated_results(analysis)) {
        rebuild_flow(analysis, mark);
        find_removable_frees(analysis);
        analyze_deferred_frees(analysis);
    }
}

bool insert_frees(struct job *job, struct op *root, const struct ownership_options *options,
                  struct dealloc_result *result)
{
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct ownership_analysis analysis = {.job = job,
                                          .root = root,
                                          .can_change_symbols = !pass_get_module_state(job, root)->is_nested,
                                          .result = result};
    *result = (struct dealloc_result){};
    if (options->private_function_dynamic_ownership)
        select_dynamic_functions(&analysis);
    build_flow(&analysis);
    if (analysis.flow->opaque_op)
        return report_opaque_op(job, analysis.flow->opaque_op);
    if (!check_tasks_complete(&analysis))
        return false;
    analysis.owners = ARENA_ARRAY(&job->scratch, struct owner, analysis.flow->nodes.count);
    analysis.block_owners = ARENA_ARRAY(&job->scratch, struct owner *, job->block_count);
    bool replaces_frees = remove_managed_frees(&analysis);
    classify_owners(&analysis);
    analyze_transfers(&analysis);
    solve_ownership(&analysis);
    select_tracked_addresses(&analysis);
    emit_ownership_code(&analysis);
    emit_deferred_frees(&analysis);
    emit_registries(&analysis);
    arena_release(&job->scratch, mark);
    if (!replaces_frees)
        return true;
    /* The program's own frees may have come earlier than the ends of their blocks. */
    result->needs_cleanup = true;
    return pass_run(job, &optimize_allocation_liveness_pass, root, nullptr);
}

const struct pass_option ownership_option_table[] = {
    {"private-function-dynamic-ownership", OPTION_BOOL,
     offsetof(struct ownership_options, private_function_dynamic_ownership), nullptr, nullptr,
     "Private functions return a flag with each buffer, instead of cloning those that they do not own"},
    {0},
};
