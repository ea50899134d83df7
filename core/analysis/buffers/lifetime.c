#include "core/analysis/buffers/lifetime.h"

uint32_t value_get_scope_level(const struct buffer_flow *flow, const struct value *value)
{
    const struct block *block = value_get_block(value);
    uint32_t depth = flow->blocks[block->id].depth;
    if (value->op)
        return get_block_scope_level(depth);
    if (block->previous)
        return get_region_scope_level(depth);
    /* An iter_arg outlives the iteration, so it counts as a value of the block that contains the loop. */
    return get_block_scope_level(depth - op_is_loop_like(block_get_parent_op(block)));
}

uint32_t buffer_get_own_scope_level(const struct buffer_flow *flow, const struct buffer_node *node)
{
    if (node->task_level)
        return node->task_level;
    return node->value && !node->value->op ? value_get_scope_level(flow, node->value)
                                           : get_block_scope_level(buffer_flow_get_depth(flow, node));
}

struct buffer_scope buffer_find_scope(struct buffer_flow *flow, const struct block *block, uint32_t depth)
{
    assert(depth >= 1);
    struct buffer_scope scope = {};
    for (bool is_in_task = false;; block = block_get_parent_op(block)->block) {
        const struct block_position *block_info = &flow->blocks[block->id];
        const struct op *parent = block_get_parent_op(block);
        scope.repeats |= block_info->order && block_info->order->has_cycle && block->previous;
        scope.is_concurrent |= scope.repeats && is_in_task;
        if (block_info->depth <= depth) {
            scope.region = block->region;
            return scope;
        }
        if (op_is_sequential_task(parent)) {
            uint32_t level = buffer_flow_get_completion_level(flow, parent);
            if (level == SCOPE_LEVEL_UNBOUNDED)
                return scope;
            scope.outlives_call |= level == SCOPE_LEVEL_CALLER;
            uint32_t completed = scope.outlives_call ? 1 : get_scope_level_depth(level);
            depth = completed < depth ? completed : depth;
            /* Repetitions inside the task are sequential. */
            is_in_task = true;
            scope.repeats_in_task |= scope.repeats;
            scope.repeats = false;
        } else if (op_has_trait(parent, OP_ASYNCHRONOUS | OP_ISOLATED) ||
                   op_has_unknown_region_flow(parent)) {
            return scope;
        } else if (op_has_trait(parent, OP_PARALLEL)) {
            /* A loop with a mapping runs on a device, whose heap the enclosing code cannot free. */
            if (op_get_attr(parent, "mapping"))
                return scope;
            scope.repeats = scope.is_concurrent = true;
        } else {
            scope.repeats |= !op_has_exclusive_regions(parent);
        }
    }
}

static uint32_t get_own_scope_depth(const struct buffer_flow *flow, const struct buffer_node *node)
{
    bool outlives_function =
        node->is_returned || (node->flags & (BUFFER_FLAG_ESCAPES | BUFFER_FLAG_HANDLE_RETURNED));
    return outlives_function ? 0 : get_scope_level_depth(buffer_get_own_scope_level(flow, node));
}

struct buffer_lifetimes *buffer_lifetimes_build(const struct buffer_flow *flow)
{
    struct arena *scratch = &flow->job->scratch;
    uint32_t count = flow->nodes.count;
    struct buffer_lifetimes *lifetimes = ARENA_NEW(scratch, struct buffer_lifetimes);
    *lifetimes = (struct buffer_lifetimes){
        .flow = flow,
        .last_uses = ARENA_ARRAY(scratch, uint32_t, count),
        .scope_depths = ARENA_ARRAY(scratch, uint32_t, count),
        .is_returned = ARENA_ARRAY(scratch, uint32_t, count),
        .class_last_uses = ARENA_ARRAY(scratch, uint32_t, count),
        .users_by_point = ARENA_ARRAY(scratch, struct op *, (size_t)flow->point_count + 1),
    };
    for (uint32_t i = 0; i < count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        if (node->replacement)
            continue;
        uint32_t point = node->last_user ? flow->op_points[node->last_user->id].first : 0;
        lifetimes->users_by_point[point] = node->last_user;
        lifetimes->last_uses[i] = buffer_has_untracked_uses(node) ? BUFFER_LIVE_TO_END : point;
        lifetimes->scope_depths[i] = ~get_own_scope_depth(flow, node);
        lifetimes->is_returned[i] = node->is_returned;
        uint32_t *in_class = &lifetimes->class_last_uses[buffer_flow_get_class(flow, node)];
        if (*in_class < lifetimes->last_uses[i])
            *in_class = lifetimes->last_uses[i];
    }
    buffer_flow_propagate_maximum(flow, lifetimes->last_uses);
    buffer_flow_propagate_maximum(flow, lifetimes->scope_depths);
    buffer_flow_propagate_maximum(flow, lifetimes->is_returned);
    for (uint32_t i = 0; i < count; i++)
        lifetimes->scope_depths[i] = ~lifetimes->scope_depths[i];
    return lifetimes;
}

uint32_t buffer_get_last_use(const struct buffer_lifetimes *lifetimes, const struct buffer_node *node)
{
    if (node_is_fresh(node))
        return lifetimes->last_uses[node->index];
    /* By the ABI, a function frees only what it has allocated. */
    bool is_local = (node->provenance & (PROVENANCE_HEAP | PROVENANCE_UNKNOWN)) == PROVENANCE_HEAP;
    return is_local ? lifetimes->class_last_uses[buffer_flow_get_class(lifetimes->flow, node)]
                    : BUFFER_LIVE_TO_END;
}
