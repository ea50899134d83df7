/* Decides whether each allocation is freed by the input program or by this pass.
 *
 * A free in the block that allocated the buffer is kept. Any other is removed and inserted again, which
 * covers the paths that it missed and makes it safe to run the pass twice. That includes an internal
 * function's frees of its arguments. A buffer that escapes, or has a free that cannot be removed, is
 * unmanaged: the program must free it. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/effects.h"
#include "core/passes/dealloc/ownership_analysis.h"

static bool is_plain_free(const struct op *free)
{
    return (op_is(free, &memref_dealloc_op) || op_is(free, &bufferization_dealloc_op)) &&
           !is_manually_deallocated(free);
}

static bool is_local_allocation(const struct buffer_node *node)
{
    return (node->provenance & (PROVENANCE_HEAP | PROVENANCE_UNKNOWN)) == PROVENANCE_HEAP;
}

/* Earlier deallocation guards frees with flags, which are never set for what a function did not allocate. */
static bool is_unreachable_free(const struct operand *freed, const struct buffer_node *node)
{
    const struct op *free = freed->op;
    if (node->provenance & (PROVENANCE_HEAP | PROVENANCE_UNKNOWN))
        return false;
    if (!op_is(free, &bufferization_dealloc_op))
        return node->sources && free->block != node->block && op_has_exclusive_regions(op_get_parent(free));
    int64_t known;
    return !value_get_constant_int(dealloc_get_condition(free, operand_get_index(freed)), &known) || !known;
}

static bool is_externally_managed(const struct buffer_node *node, const bool *is_internal)
{
    if ((node->provenance & PROVENANCE_UNKNOWN) ||
        (node->flags & (BUFFER_FLAG_ESCAPES | BUFFER_FLAG_CONSUMED)))
        return true;
    if (node->provenance == PROVENANCE_PARAMETER && !node->sources && !node->replacement)
        return !node->callers || !is_internal[block_get_parent_op(node->block)->id];
    return is_manual_allocation(node);
}

/* Returns for each node index whether all nodes connected to it, also through calls, are managed. */
static bool *find_closed_nodes(const struct ownership_analysis *analysis)
{
    const struct buffer_flow *flow = analysis->flow;
    struct arena *scratch = &analysis->job->scratch;
    const bool *is_internal = mark_internal_functions(analysis->job, analysis->root);
    struct union_find components = {};
    uint32_t outside = flow->nodes.count;
    union_find_grow(scratch, &components, outside + 1);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        union_find_merge(&components, i, buffer_flow_get_class(flow, node));
        for (const struct flow_edge *edge = node->callers; edge; edge = edge->next_source)
            union_find_merge(&components, i, edge->source->index);
        if (is_externally_managed(node, is_internal))
            union_find_merge(&components, i, outside);
    }
    bool *is_closed = ARENA_ARRAY(scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < flow->nodes.count; i++)
        is_closed[i] = union_find_get_root(&components, i) != union_find_get_root(&components, outside);
    return is_closed;
}

void find_removable_frees(struct ownership_analysis *analysis)
{
    struct buffer_flow *flow = analysis->flow;
    bool *removable = ARENA_ARRAY(&analysis->job->scratch, bool, flow->frees.count);
    index_vec nonlocal_frees = {};
    bool *has_unmanaged_node =
        ARENA_ARRAY(&analysis->job->scratch, bool, flow->frees.count ? flow->nodes.count : 0);
    for (uint32_t i = 0; flow->frees.count && i < flow->nodes.count; i++)
        if ((flow->nodes.items[i]->flags & BUFFER_FLAG_ESCAPES) || is_manual_allocation(flow->nodes.items[i]))
            has_unmanaged_node[buffer_flow_get_class(flow, flow->nodes.items[i])] = true;
    for (uint32_t i = 0; i < flow->frees.count; i++) {
        const struct operand *freed = flow->frees.items[i];
        struct buffer_node *node = buffer_flow_get_node(flow, freed->value);
        bool may_keep_free_of_argument = is_local_allocation(node) &&
                                         (node->provenance & PROVENANCE_PARAMETER) &&
                                         has_unmanaged_node[buffer_flow_get_class(flow, node)];
        if (!is_plain_free(freed->op) || may_keep_free_of_argument)
            node->flags |= BUFFER_FLAG_CONSUMED;
        else if (is_local_allocation(node))
            removable[i] = true;
        else if (!is_unreachable_free(freed, node))
            VEC_PUSH(&analysis->job->scratch, &nonlocal_frees, i);
    }
    const bool *is_closed = nonlocal_frees.count ? find_closed_nodes(analysis) : nullptr;
    for (uint32_t i = 0; i < nonlocal_frees.count; i++) {
        struct buffer_node *node =
            buffer_flow_get_node(flow, flow->frees.items[nonlocal_frees.items[i]]->value);
        removable[nonlocal_frees.items[i]] =
            is_closed[node->index] && (node->provenance & PROVENANCE_PARAMETER);
        if (!removable[nonlocal_frees.items[i]])
            node->flags |= BUFFER_FLAG_CONSUMED;
    }
    if (flow->frees.count)
        buffer_flow_propagate_flags(flow, 0);
    analysis->is_removable_free = removable;
}

static void mark_unmanaged(struct buffer_flow *flow)
{
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        struct buffer_node *node = flow->nodes.items[i];
        if (node_may_allocate(node) &&
            ((node->flags & (BUFFER_FLAG_ESCAPES | BUFFER_FLAG_CONSUMED)) || is_manual_allocation(node)))
            node->provenance |= PROVENANCE_UNMANAGED;
        if (node->first_aliasing_result)
            node->first_aliasing_result->provenance |= node->provenance & PROVENANCE_UNMANAGED;
        /* Only its run-time flag tells whether the callee transferred ownership. */
        if (node->kind == NODE_CALL_RESULT)
            node->provenance |= PROVENANCE_UNOWNED;
    }
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        struct buffer_node *node = flow->nodes.items[i];
        if (node->first_aliasing_result)
            node->provenance |= node->first_aliasing_result->provenance & PROVENANCE_UNMANAGED;
        /* The provenance also reaches a call result that may borrow such a buffer, but may own another. */
        if (node->provenance & PROVENANCE_UNMANAGED)
            node->flags |= BUFFER_FLAG_UNMANAGED;
    }
    buffer_flow_propagate_provenance(flow, 0);
}

/* A free whose operand may be unmanaged must be kept, so every buffer that it may free is unmanaged too. */
static void extend_unmanaged_to_classes(struct buffer_flow *flow)
{
    bool *is_unmanaged = ARENA_ARRAY(&flow->job->scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < flow->frees.count; i++) {
        const struct buffer_node *node = buffer_flow_get_node(flow, flow->frees.items[i]->value);
        if ((node->provenance & PROVENANCE_UNMANAGED) && !node_is_fresh(node))
            is_unmanaged[buffer_flow_get_class(flow, node)] = true;
    }
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        struct buffer_node *node = flow->nodes.items[i];
        if (node_may_allocate(node) && is_unmanaged[buffer_flow_get_class(flow, node)]) {
            node->provenance |= PROVENANCE_UNMANAGED;
            node->flags |= BUFFER_FLAG_UNMANAGED;
        }
    }
    buffer_flow_propagate_provenance(flow, 0);
}

static void warn_about_unmanaged(const struct ownership_analysis *analysis)
{
    const struct buffer_flow *flow = analysis->flow;
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        if (!(node->flags & BUFFER_FLAG_MAY_LEAK))
            continue;
        diag_warning(analysis->job, node->value->op->location, "buffer-escapes",
                     "the buffer that '%s' allocates %s, so it is not freed automatically",
                     node->value->op->def->name,
                     node->flags & BUFFER_FLAG_ESCAPES || !(node->flags & BUFFER_FLAG_CONSUMED)
                         ? "escapes"
                         : "is passed to a function that may free it");
        if (node->escaping_op)
            diag_note(analysis->job, node->escaping_op->location, "it escapes through '%s' here",
                      node->escaping_op->def->name);
    }
}

/* Returns whether every path from the allocation of `node` reaches `free`, with no later use of the
 * buffer. */
static bool is_final_free(const struct buffer_flow *flow, const struct op *free,
                          const struct buffer_node *node)
{
    return op_is(free, &memref_dealloc_op) && node_is_fresh(node) && free->block == node->block &&
           node->last_use < flow->op_points[free->id].first;
}

static void remove_free(struct ownership_analysis *analysis, struct operand *freed)
{
    struct op *free = freed->op;
    if (op_is(free, &memref_dealloc_op)) {
        struct op *view =
            freed->value->op && op_only_feeds_free(freed->value->op) ? freed->value->op : nullptr;
        op_erase(free);
        if (view)
            op_erase(view);
        return;
    }
    struct builder builder = builder_create_before(analysis->job, free);
    operand_set(freed + dealloc_get_memref_count(free), build_bool_constant(&builder, false));
}

bool remove_managed_frees(struct ownership_analysis *analysis)
{
    struct buffer_flow *flow = analysis->flow;
    mark_unmanaged(flow);
    if (flow->frees.count)
        extend_unmanaged_to_classes(flow);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        analysis->owners[i].can_own = !node->replacement && node->kind != NODE_OTHER &&
                                      (node->provenance & PROVENANCE_HEAP) &&
                                      !(node->flags & BUFFER_FLAG_UNMANAGED);
    }
    warn_about_unmanaged(analysis);
    bool removed = false;
    for (uint32_t i = 0; i < flow->frees.count; i++) {
        struct operand *freed = flow->frees.items[i];
        const struct buffer_node *node = buffer_flow_get_node(flow, freed->value);
        analysis->result->has_dealloc_ops |= op_is(freed->op, &bufferization_dealloc_op);
        bool is_unmanaged =
            (node->provenance & PROVENANCE_UNMANAGED) && !(node->flags & BUFFER_FLAG_FREE_DEFERRED);
        if (!analysis->is_removable_free[i] || is_unmanaged)
            continue;
        if (analysis->owners[node->index].can_own && is_final_free(flow, freed->op, node)) {
            analysis->owners[node->index].can_own = false;
        } else {
            remove_free(analysis, freed);
            removed = true;
        }
    }
    return removed;
}
