/* Finds the functions whose callers are all known, so that their calling convention may change. */
#include "core/analysis/calls/call_graph.h"
#include "core/ir/symbol_uses.h"
#include "core/passes/dealloc/utils.h"

static bool is_called_from_outside_functions(const struct call_node *node)
{
    for (uint32_t i = 0; i < node->callers.count; i++)
        if (!node->callers.items[i].caller)
            return true;
    return false;
}

op_vec find_internal_functions(struct job *job, struct op *root)
{
    const bool *is_pinned = find_symbols_with_non_call_uses(job, root);
    const struct call_graph *graph = call_graph_build(job, root);
    op_vec functions = {};
    for (uint32_t i = 0; i < graph->count; i++) {
        struct op *function = call_graph_forward(graph, i);
        if (!is_pinned[function->id] && !symbol_is_public(function) && graph->nodes[i].body &&
            !is_called_from_outside_functions(&graph->nodes[i]))
            VEC_PUSH(&job->scratch, &functions, function);
    }
    return functions;
}

const bool *mark_internal_functions(struct job *job, struct op *root)
{
    bool *is_internal = ARENA_ARRAY(&job->scratch, bool, job->op_count);
    op_vec functions = find_internal_functions(job, root);
    for (uint32_t i = 0; i < functions.count; i++)
        is_internal[functions.items[i]->id] = true;
    return is_internal;
}
