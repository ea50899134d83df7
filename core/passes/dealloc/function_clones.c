/* A public function that frees an argument must keep doing so for external callers, and cannot report
 * whether it did. Callers in the module therefore call a private clone, whose frees the pass can replace. */
#include "core/analysis/calls/call_graph.h"
#include "core/ir/symbols.h"
#include "core/passes/dealloc/ownership_analysis.h"
#include "core/passes/utils/signature.h"

struct function_cloner {
    struct job *job;
    const struct buffer_flow *flow;
    const struct call_graph *graph;
    bool *keeps_frees;  /* by call node index: it frees arguments that may come from outside callers */
    struct op **clones; /* by call node index */
    op_vec created_clones;
};

static bool consumes_argument(const struct buffer_flow *flow, const struct op *function)
{
    const struct block *entry = function->region_count ? op_get_body(function) : nullptr;
    for (uint32_t i = 0; entry && i < entry->argument_count; i++) {
        const struct buffer_node *node = buffer_flow_get_node(flow, entry->arguments[i]);
        if (node && (node->flags & BUFFER_FLAG_CONSUMED))
            return true;
    }
    return false;
}

static void find_consuming_functions(struct function_cloner *cloner, const bool *is_internal)
{
    VEC(const struct call_node *) pending = {};
    struct arena *scratch = &cloner->job->scratch;
    bool *is_seen = ARENA_ARRAY(scratch, bool, cloner->graph->count);
    for (uint32_t i = 0; i < cloner->graph->count; i++)
        if (!is_internal[cloner->graph->nodes[i].function->id])
            VEC_PUSH(scratch, &pending, &cloner->graph->nodes[i]);
    while (pending.count) {
        const struct call_node *node = VEC_POP(&pending);
        if (!node || is_seen[node->index])
            continue;
        is_seen[node->index] = true;
        cloner->keeps_frees[node->index] = consumes_argument(cloner->flow, node->function);
        for (uint32_t i = 0; cloner->keeps_frees[node->index] && i < node->calls.count; i++)
            VEC_PUSH(scratch, &pending, node->calls.items[i].callee);
    }
}

/* Returns whether every operand of `call` that the callee may free is a managed buffer. */
static bool passes_managed_buffers(const struct function_cloner *cloner, struct call_site call)
{
    unsigned provenance = 0;
    for (uint32_t i = 0; call.caller && i < call.op->operand_count; i++) {
        const struct buffer_node *node = buffer_flow_get_node(cloner->flow, op_get_operand(call.op, i));
        const struct buffer_node *parameter =
            buffer_flow_get_node(cloner->flow, op_get_body(call.callee->function)->arguments[i]);
        if (node && parameter && (parameter->flags & BUFFER_FLAG_CONSUMED))
            provenance |= node->flags & BUFFER_FLAG_ESCAPES ? PROVENANCE_UNKNOWN : node->provenance;
    }
    if (!(provenance & (PROVENANCE_HEAP | PROVENANCE_PARAMETER)) || (provenance & PROVENANCE_UNKNOWN))
        return false;
    return !(provenance & PROVENANCE_PARAMETER) || !cloner->keeps_frees[call.caller->index];
}

static void redirect_call_to_clone(struct function_cloner *cloner, struct op *call,
                                   const struct call_node *callee)
{
    struct job *job = cloner->job;
    struct op **clone = &cloner->clones[callee->index];
    if (!*clone) {
        *clone = function_clone_private(job, callee->function);
        VEC_PUSH(&job->scratch, &cloner->created_clones, *clone);
    }
    op_set_attr(job, call, "callee", attr_get_symbol_ref(job, symbol_get_name(*clone)));
}

static void redirect_calls_in(struct function_cloner *cloner, const struct op *clone)
{
    FOR_EACH_NESTED_OP (op, clone) {
        const struct call_node *callee =
            op_has_trait(op, OP_CALL) ? call_graph_get_node(cloner->graph, call_get_callee(cloner->job, op))
                                      : nullptr;
        if (callee && cloner->keeps_frees[callee->index])
            redirect_call_to_clone(cloner, op, callee);
    }
}

bool clone_consuming_functions(const struct ownership_analysis *analysis)
{
    struct job *job = analysis->job;
    if (!analysis->flow->frees.count || !analysis->flow->calls.count)
        return false;
    const struct call_graph *graph = call_graph_build(job, analysis->root);
    struct function_cloner cloner = {.job = job,
                                     .flow = analysis->flow,
                                     .graph = graph,
                                     .keeps_frees = ARENA_ARRAY(&job->scratch, bool, graph->count),
                                     .clones = ARENA_ARRAY(&job->scratch, struct op *, graph->count)};
    find_consuming_functions(&cloner, mark_internal_functions(job, analysis->root));
    for (uint32_t i = 0; i < graph->count; i++) {
        const struct call_node *callee = &graph->nodes[i];
        for (uint32_t c = 0; cloner.keeps_frees[i] && c < callee->callers.count; c++)
            if (passes_managed_buffers(&cloner, callee->callers.items[c]))
                redirect_call_to_clone(&cloner, callee->callers.items[c].op, callee);
    }
    for (uint32_t i = 0; i < cloner.created_clones.count; i++)
        redirect_calls_in(&cloner, cloner.created_clones.items[i]);
    return cloner.created_clones.count != 0;
}
