/* Classifies the owners of each scope, inner scopes first: which may be borrowed, which move into an op
 * and which are co-owners. Also computes their live ranges.
 *
 * Alias groups are the connected components of the flow graph, extended one scope at a time. When a scope
 * is classified, its nodes are therefore not connected by the buffers that they borrow from outer scopes. */
#include "core/analysis/buffers/live_ranges.h"
#include "core/passes/dealloc/ownership_analysis.h"

/* An owner that moves into a conditional is freed in each region that does not yield it, so their count is
 * limited. */
constexpr uint32_t MAX_MOVE_REGION_COUNT = 8;

struct alias_group {
    const struct op *exited_scope; /* the last scope whose terminator forwarded one of its nodes */
    const void *site;              /* the op or block where `first_at_site` is defined */
    struct owner *first_at_site;
    uint32_t last_use;
    bool has_allocation, has_borrowed_owner, is_exposed;
};

/* The block argument or result to which `owner` was last forwarded. */
struct last_receiver {
    const struct owner *owner;
    const struct buffer_node *target;
};

struct classifier {
    struct ownership_analysis *analysis;
    struct union_find group_sets;
    struct alias_group *groups;           /* by the index of the group's root node */
    struct last_receiver *last_receivers; /* by block id */
    const struct op *scope;
    owner_vec owners;              /* of the scope, in block order */
    uint32_t *borrowed_range_ends; /* by node index: the `live_range_end` to use if it may be borrowed */
};

static struct alias_group *get_alias_group(const struct classifier *state, const struct owner *owner)
{
    return &state->groups[union_find_get_root(&state->group_sets, owner->node->index)];
}

static void merge_alias_groups(struct classifier *state, const struct buffer_node *a,
                               const struct buffer_node *b)
{
    struct alias_group first = state->groups[union_find_get_root(&state->group_sets, a->index)];
    struct alias_group second = state->groups[union_find_get_root(&state->group_sets, b->index)];
    state->groups[union_find_merge(&state->group_sets, a->index, b->index)] = (struct alias_group){
        .last_use = first.last_use > second.last_use ? first.last_use : second.last_use,
        .has_allocation = first.has_allocation || second.has_allocation,
        .has_borrowed_owner = first.has_borrowed_owner || second.has_borrowed_owner,
        .is_exposed = first.is_exposed || second.is_exposed,
    };
}

static void collect_block(struct classifier *state, const struct block *block)
{
    for (struct owner *owner = state->analysis->block_owners[block->id]; owner; owner = owner->next_in_block)
        VEC_PUSH(&state->analysis->job->scratch, &state->owners, owner);
}

static void collect_owners(struct classifier *state)
{
    state->owners.count = 0;
    for (uint32_t r = 0; r < state->scope->region_count; r++) {
        const struct block *entry = state->scope->regions[r].first;
        const struct block_order *order = entry ? state->analysis->flow->blocks[entry->id].order : nullptr;
        if (entry && !order)
            collect_block(state, entry);
        for (uint32_t block_index = 0; order && block_index < order->count; block_index++)
            collect_block(state, order->nodes[block_index]->block);
    }
}

/* The op that has the node as a result, or as an argument of one of its blocks. */
static struct op *get_defining_op(const struct buffer_node *node)
{
    return node->value->op ? node->value->op : block_get_parent_op(node->block);
}

static bool is_reached_by_terminator(const struct classifier *state, const struct buffer_node *target)
{
    return target->kind == NODE_MERGE && get_defining_op(target) == state->scope;
}

static void build_alias_groups(struct classifier *state)
{
    for (uint32_t i = 0; i < state->owners.count; i++) {
        const struct buffer_node *node = state->owners.items[i]->node;
        if (node->first_aliasing_result)
            merge_alias_groups(state, node, node->first_aliasing_result);
        FOR_EACH_TARGET (edge, node)
            merge_alias_groups(state, node, edge->target);
    }
    for (uint32_t i = 0; i < state->owners.count; i++) {
        struct owner *owner = state->owners.items[i];
        const struct buffer_node *node = owner->node;
        bool leaves = node->is_returned || (node->value && !type_is_memref(node->value->type));
        FOR_EACH_TARGET (edge, node)
            leaves |= !edge->is_exit && is_reached_by_terminator(state, edge->target);
        if (leaves)
            get_alias_group(state, owner)->exited_scope = state->scope;
        owner->alias_group = union_find_get_root(&state->group_sets, node->index);
    }
}

static void compute_live_ranges(struct classifier *state)
{
    const struct buffer_flow *flow = state->analysis->flow;
    const struct block_order *order = nullptr;
    struct live_range_finder *finder = nullptr;
    for (uint32_t i = state->owners.count; i-- > 0;) {
        struct owner *owner = state->owners.items[i];
        const struct block_position *block_info = &flow->blocks[owner->node->block->id];
        if (!block_info->order)
            continue;
        if (block_info->order != order)
            finder = live_range_finder_create(flow, order = block_info->order);
        const struct alias_group *group = get_alias_group(state, owner);
        uint32_t own_value = block_order_find_index(order, owner->node->last_use);
        uint32_t shared =
            group->is_exposed ? order->count - 1 : block_order_find_index(order, group->last_use);
        /* An owner that is local to its block and never forwarded needs no code on any edge. */
        if (own_value <= block_info->block_index && !owner->node->targets)
            owner->live_range_end = block_info->block_index;
        else
            owner->live_range_end = live_range_find_end(
                finder, block_info->block_index,
                own_value > block_info->block_index ? own_value : block_info->block_index);
        state->borrowed_range_ends[owner->node->index] =
            live_range_find_end(finder, block_info->block_index,
                                shared > block_info->block_index ? shared : block_info->block_index);
    }
}

static bool has_few_single_blocks(const struct op *op)
{
    if (op->region_count > MAX_MOVE_REGION_COUNT)
        return false;
    for (uint32_t r = 0; r < op->region_count; r++)
        if (!op->regions[r].first || op->regions[r].first != op->regions[r].last)
            return false;
    return true;
}

/* Moving `owner` into the op of `target` saves flags if the op also allocates, and comparisons if its
 * result is forwarded. Otherwise it is cheaper to free the buffer through its original value. */
static bool should_move(const struct classifier *state, const struct owner *owner, const struct owner *target)
{
    const struct buffer_node *node = owner->node;
    if (!owner->can_own || !target->can_own || target->node->kind == NODE_CALL_RESULT)
        return false;
    const struct op *op = get_defining_op(target->node);
    struct program_point_range points = state->analysis->flow->op_points[op->id];
    if (op->block != node->block)
        return false;
    if (target->node->kind == NODE_SELECT)
        return node->last_use == points.first && owner->may_leave_scope;
    if (op_is_loop_like(op))
        return node->last_use == points.first && target->receives_allocation;
    return op_has_exclusive_regions(op) && target->node->value->op == op && node->last_use < points.end &&
           (target->receives_allocation || owner->may_leave_scope) && has_few_single_blocks(op);
}

/* Returns whether `owner` is released on every branch that forwards it to `target`. */
static bool is_transferred_to(const struct classifier *state, const struct owner *owner,
                              const struct buffer_node *target)
{
    if (!is_reached_by_terminator(state, target))
        return false;
    if (target->value->op || !target->block->previous)
        return true;
    const struct block_position *blocks = state->analysis->flow->blocks;
    uint32_t block_index = blocks[target->block->id].block_index;
    return block_index > owner->live_range_end || block_index <= blocks[owner->node->block->id].block_index;
}

/* Returns whether every branch that forwards `owner` releases it, and forwards it to only one receiver. */
static bool is_always_transferred(const struct classifier *state, const struct owner *owner)
{
    struct last_receiver result = {};
    FOR_EACH_TARGET (edge, owner->node) {
        const struct buffer_node *target = edge->target;
        if (edge->is_exit)
            continue;
        if (!is_transferred_to(state, owner, target))
            return false;
        struct last_receiver *last = target->value->op ? &result : &state->last_receivers[target->block->id];
        if (last->owner == owner && last->target != target)
            return false;
        *last = (struct last_receiver){owner, target};
    }
    return true;
}

/* Returns an edge to the only target of `node`, or null if it has no target or several. */
static const struct flow_edge *get_unique_target_edge(const struct buffer_node *node)
{
    const struct flow_edge *only = nullptr;
    FOR_EACH_TARGET (edge, node) {
        if (edge->is_exit)
            continue;
        if (only && only->target != edge->target)
            return nullptr;
        only = edge;
    }
    return only;
}

static void classify_borrowing(struct classifier *state, struct owner *owner)
{
    struct alias_group *group = get_alias_group(state, owner);
    const struct flow_edge *edge = get_unique_target_edge(owner->node);
    owner->may_leave_scope = group->exited_scope == state->scope;
    if (owner->first_co_owner || (owner->node->flags & BUFFER_FLAG_EXPOSED))
        owner->may_be_borrowed = true;
    else if (edge && should_move(state, owner, &state->analysis->owners[edge->target->index]))
        owner->is_moved = true;
    else
        owner->may_be_borrowed = !is_always_transferred(state, owner);
    group->has_borrowed_owner |= owner->may_be_borrowed;
}

/* In an alias group without borrowed owners, each allocation is in one node at a time. */
static void assign_co_owner(struct classifier *state, struct owner *owner, const void *site)
{
    struct alias_group *group = get_alias_group(state, owner);
    owner->receives_allocation = group->has_allocation;
    if (group->site != site) {
        group->site = site;
        group->first_at_site = owner;
    } else if (group->has_borrowed_owner) {
        owner->first_co_owner = group->first_at_site->first_co_owner = group->first_at_site;
    }
}

static void find_co_owners(struct classifier *state)
{
    for (uint32_t i = 0; i < state->owners.count; i++) {
        struct owner *owner = state->owners.items[i];
        if (owner->can_own && owner->node->kind == NODE_MERGE && !owner->node->value->op)
            assign_co_owner(state, owner, owner->node->block);
    }
    for (uint32_t i = 0; op_is_region_branch(state->scope) && i < state->scope->result_count; i++) {
        struct value *result = state->scope->results[i];
        struct owner *owner = get_owner(state->analysis, result);
        if (owner && owner->can_own && owner->node->value == result)
            assign_co_owner(state, owner, state->scope);
    }
}

static void record_move(struct ownership_analysis *analysis, struct owner *owner)
{
    const struct op *op = get_defining_op(get_unique_target_edge(owner->node)->target);
    if (!op_has_exclusive_regions(op))
        return;
    owner_vec *moved = map_get(&analysis->moved_owners, op->id);
    if (!moved) {
        moved = ARENA_NEW(&analysis->job->scratch, owner_vec);
        map_put(&analysis->job->scratch, &analysis->moved_owners, op->id, moved);
    }
    VEC_PUSH(&analysis->job->scratch, moved, owner);
}

static void finish_owner(struct classifier *state, struct owner *owner)
{
    if (owner->first_co_owner) {
        owner->may_be_borrowed = true;
        owner->is_moved = false;
    }
    if (owner->may_be_borrowed)
        owner->live_range_end = state->borrowed_range_ends[owner->node->index];
    assert(!(owner->is_moved && owner->may_be_borrowed));
    if (owner->is_moved)
        record_move(state->analysis, owner);
    const struct op *terminator = block_get_terminator(owner->node->block);
    if (terminator && op_has_payload_regions(state->scope) && !terminator->successor_count) {
        uint32_t last_use =
            owner->may_be_borrowed ? get_alias_group(state, owner)->last_use : owner->node->last_use;
        owner->outlives_block = last_use >= state->analysis->flow->op_points[terminator->id].first;
    }
}

static void classify_scope(struct classifier *state)
{
    collect_owners(state);
    build_alias_groups(state);
    compute_live_ranges(state);
    for (uint32_t i = 0; i < state->owners.count; i++)
        classify_borrowing(state, state->owners.items[i]);
    find_co_owners(state);
    for (uint32_t i = 0; i < state->owners.count; i++)
        finish_owner(state, state->owners.items[i]);
}

void classify_owners(struct ownership_analysis *analysis)
{
    struct arena *scratch = &analysis->job->scratch;
    const struct buffer_flow *flow = analysis->flow;
    struct classifier state = {.analysis = analysis,
                               .groups = ARENA_ARRAY(scratch, struct alias_group, flow->nodes.count),
                               .last_receivers =
                                   ARENA_ARRAY(scratch, struct last_receiver, analysis->job->block_count),
                               .borrowed_range_ends = ARENA_ARRAY(scratch, uint32_t, flow->nodes.count)};
    union_find_grow(scratch, &state.group_sets, flow->nodes.count);
    for (uint32_t i = flow->nodes.count; i-- > 0;) {
        struct owner *owner = &analysis->owners[i];
        struct buffer_node *node = owner->node = flow->nodes.items[i];
        if (node->replacement || !(node->provenance & PROVENANCE_HEAP))
            continue;
        owner->next_in_block = analysis->block_owners[node->block->id];
        analysis->block_owners[node->block->id] = owner;
        if (node->first_aliasing_result)
            owner->first_co_owner = &analysis->owners[node->first_aliasing_result->index];
        state.groups[i] = (struct alias_group){
            .last_use = node->last_use,
            .has_allocation = owner->can_own && (node->kind == NODE_HEAP || node->kind == NODE_CALL_RESULT),
            .is_exposed = node->flags & BUFFER_FLAG_EXPOSED,
        };
    }
    for (uint32_t i = 0; i < flow->scopes.count; i++) {
        job_poll(analysis->job);
        state.scope = VEC_FORWARD(&flow->scopes, i);
        classify_scope(&state);
    }
}
