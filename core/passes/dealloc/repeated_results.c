/* Callers free a buffer once if their callee always returns it at several result indices. That is wrong if
 * the buffer has no owner, since the callee then returns clones. Those clones are therefore built beforehand,
 * so that the callee's summary includes them. */
#include "core/ir/symbols.h"
#include "core/passes/dealloc/ownership_analysis.h"

/* Returns for each class whether it has an allocation without an owner. */
static const bool *find_unmanaged_classes(const struct buffer_flow *flow)
{
    bool *is_unmanaged = ARENA_ARRAY(&flow->job->scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        if ((node->provenance & PROVENANCE_UNMANAGED) || is_manual_allocation(node))
            is_unmanaged[buffer_flow_get_class(flow, node)] = true;
    }
    return is_unmanaged;
}

/* The operands that are one value share one clone. */
static bool clone_repeated_operands(struct op *exit, const bool *is_unmanaged,
                                    struct clone_alignments *alignments)
{
    const struct buffer_flow *flow = alignments->flow;
    struct arena *scratch = &flow->job->scratch;
    struct map seen = {}, repeated = {}; /* by node index */
    struct map clones = {};              /* by value id */
    for (uint32_t i = 0; i < exit->operand_count; i++) {
        const struct value *value = op_get_operand(exit, i);
        const struct buffer_node *node =
            type_is_memref(value->type) ? buffer_flow_get_node(flow, value) : nullptr;
        if (node && is_unmanaged[buffer_flow_get_class(flow, node)])
            map_put(scratch, map_get(&seen, node->index) ? &repeated : &seen, node->index, value);
    }
    for (uint32_t i = 0; repeated.count && i < exit->operand_count; i++) {
        struct value *value = op_get_operand(exit, i);
        const struct buffer_node *node = buffer_flow_get_node(flow, value);
        if (!node || !map_get(&repeated, node->index))
            continue;
        struct builder builder = builder_create_before(flow->job, exit);
        builder.cause = cause_create(flow->job, CAUSE_FUNCTION_ABI, site_from_operand(&exit->operands[i]));
        if (!map_get(&clones, value->id))
            map_put(scratch, &clones, value->id, build_buffer_clone(&builder, value, alignments));
        operand_set(&exit->operands[i], map_get(&clones, value->id));
    }
    return repeated.count != 0;
}

bool clone_repeated_results(const struct ownership_analysis *analysis)
{
    const struct buffer_flow *flow = analysis->flow;
    if (!flow->has_repeated_results)
        return false;
    const bool *is_unmanaged = find_unmanaged_classes(flow);
    struct clone_alignments alignments = {.flow = flow};
    bool cloned = false;
    for (uint32_t i = 0; i < flow->scopes.count; i++) {
        const struct op *function = flow->scopes.items[i];
        if (!op_has_trait(function, OP_FUNCTION) || map_get(&analysis->function_results, function->id))
            continue;
        op_vec returns = function_get_returns(analysis->job, function);
        for (uint32_t r = 0; r < returns.count; r++)
            cloned |= clone_repeated_operands(returns.items[r], is_unmanaged, &alignments);
    }
    return cloned;
}
