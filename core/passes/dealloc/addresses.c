/* Allocations are compared by their aligned pointers, but memref.view offsets the pointer of its result,
 * and no op recovers the original. Where such a view may reach a comparison, each merge node gets an
 * additional index value with the address of its allocation. A function cannot return that value, so a
 * returned view is cloned instead. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/symbols.h"
#include "core/passes/dealloc/ownership_analysis.h"

/* Returns for each class whether it contains a memref.view, or null if no class does. */
static bool *find_classes_with_views(const struct buffer_flow *flow)
{
    bool *has_view = nullptr;
    for (uint32_t i = 0; i < flow->views.count; i++) {
        const struct value *view = flow->views.items[i];
        if (view->op->erased || view->op->def != &memref_view_op)
            continue;
        if (!has_view)
            has_view = ARENA_ARRAY(&flow->job->scratch, bool, flow->nodes.count);
        has_view[buffer_flow_get_class(flow, buffer_flow_get_node(flow, view))] = true;
    }
    return has_view;
}

/* The caller may compare a result with an earlier one, and with dynamic ownership with its arguments too. */
static bool clone_compared_results(struct ownership_analysis *analysis, struct op *op, const bool *has_view,
                                   const struct op **last_return, struct clone_alignments *alignments)
{
    bool is_dynamic = map_get(&analysis->function_results, op_get_parent(op)->id), cloned = false;
    for (uint32_t i = 0; i < op->operand_count; i++) {
        const struct buffer_node *node = buffer_flow_get_node(analysis->flow, op_get_operand(op, i));
        uint32_t class = node ? buffer_flow_get_class(analysis->flow, node) : 0;
        if (!node || !has_view[class] || !type_is_memref(node->value->type))
            continue;
        if ((last_return[class] == op && (node->provenance & PROVENANCE_HEAP)) ||
            (is_dynamic && (node->provenance & PROVENANCE_PARAMETER))) {
            struct builder builder = builder_create_before(analysis->job, op);
            builder.cause =
                cause_create(analysis->job, CAUSE_FUNCTION_ABI, site_from_operand(&op->operands[i]));
            operand_set(&op->operands[i], build_buffer_clone(&builder, op_get_operand(op, i), alignments));
            cloned = true;
        }
        last_return[class] = op;
    }
    return cloned;
}

bool clone_returned_views(struct ownership_analysis *analysis)
{
    const struct buffer_flow *flow = analysis->flow;
    const bool *has_view = find_classes_with_views(flow);
    if (!has_view)
        return false;
    const struct op **last_return =
        ARENA_ARRAY(&analysis->job->scratch, const struct op *, flow->nodes.count);
    struct clone_alignments alignments = {.flow = flow};
    bool cloned = false;
    for (uint32_t i = 0; i < flow->scopes.count; i++) {
        if (!op_has_trait(flow->scopes.items[i], OP_FUNCTION))
            continue;
        op_vec returns = function_get_returns(analysis->job, flow->scopes.items[i]);
        for (uint32_t r = 0; r < returns.count; r++)
            cloned |= clone_compared_results(analysis, returns.items[r], has_view, last_return, &alignments);
    }
    return cloned;
}

void select_tracked_addresses(struct ownership_analysis *analysis)
{
    const struct buffer_flow *flow = analysis->flow;
    const bool *has_view = find_classes_with_views(flow);
    if (!has_view)
        return;
    bool *is_compared = ARENA_ARRAY(&analysis->job->scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < analysis->dealloc_groups.count; i++) {
        const struct dealloc_group *group = &analysis->dealloc_groups.items[i];
        if (group->owners.count > 1 || group->retained.count)
            is_compared[buffer_flow_get_class(
                flow, analysis->group_owners.items[group->owners.first]->node)] = true;
    }
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        uint32_t class = buffer_flow_get_class(flow, flow->nodes.items[i]);
        analysis->owners[i].tracks_address =
            analysis->owners[i].can_own && has_view[class] && is_compared[class];
    }
}

struct value *build_address(struct builder *builder, const struct owner *owner)
{
    return owner->address ? owner->address
                          : memref_build_extract_aligned_pointer_as_index(builder, owner->node->value);
}

/* A call's result that has the address of an operand has its allocation. */
static struct value *build_call_result_address(const struct ownership_analysis *analysis,
                                               struct builder *builder, struct value *result)
{
    struct value *own_value = memref_build_extract_aligned_pointer_as_index(builder, result),
                 *address = own_value;
    for (uint32_t i = 0; i < result->op->operand_count; i++) {
        struct value *operand = op_get_operand(result->op, i);
        if (!type_is_memref(operand->type))
            continue;
        struct value *is_equal = build_cmpi(builder, CMP_EQ, own_value,
                                            memref_build_extract_aligned_pointer_as_index(builder, operand));
        address =
            build_select(builder, is_equal, build_address(builder, get_owner(analysis, operand)), address);
    }
    return address;
}

void build_tracked_address(const struct ownership_analysis *analysis, struct owner *owner)
{
    struct op *op = owner->node->value->op;
    struct builder builder = builder_create_after(analysis->job, op);
    if (owner->node->kind == NODE_CALL_RESULT) {
        owner->address = build_call_result_address(analysis, &builder, owner->node->value);
    } else if (owner->node->kind == NODE_SELECT) {
        struct value *if_true = build_address(&builder, get_owner(analysis, op_get_operand(op, 1)));
        struct value *if_false = build_address(&builder, get_owner(analysis, op_get_operand(op, 2)));
        owner->address = build_select(&builder, op_get_operand(op, 0), if_true, if_false);
    }
}
