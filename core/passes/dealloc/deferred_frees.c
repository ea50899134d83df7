/* Decides which frees are deferred to the exits of a region, and selects that region.
 *
 * Ownership follows memref values only. A buffer that is live through a container, a tensor or a task
 * after the last use of its memrefs has no owner. It is freed at the exits of the region that contains all
 * those uses. The same applies to a buffer that would otherwise be freed on each of many edges. */
#include "core/dialects/bufferization/bufferization.h"
#include "core/ir/symbols.h"
#include "core/passes/dealloc/ownership_analysis.h"

/* A buffer is freed directly on up to this many edges. */
constexpr uint32_t MAX_DIRECT_EXIT_COUNT = 16;
/* It is freed on more edges only if its region has at most this many such frees per edge and buffer. */
constexpr uint32_t MAX_FREES_PER_ITEM = 8;

struct deferral_state {
    struct ownership_analysis *analysis;
    struct buffer_flow *flow;
    uint32_t *is_deferred; /* by node index */
    const struct buffer_lifetimes *lifetimes;
    const bool *keeps_frees; /* by class */
    bool *is_freed_in_block; /* by node index: the block that defines it also frees it */
};

/* ---- Candidates */

static void mark_outliving_handles(struct deferral_state *state)
{
    const struct buffer_flow *flow = state->flow;
    uint32_t *levels = ARENA_ARRAY(&flow->job->scratch, uint32_t, flow->nodes.count); /* complemented */
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        if (node->task_level || (node->value && !type_is_memref(node->value->type)))
            levels[i] = ~buffer_get_own_scope_level(flow, node);
    }
    buffer_flow_propagate_maximum(flow, levels);

    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        if (node->kind == NODE_OTHER || !(node->provenance & PROVENANCE_HEAP))
            continue;
        FOR_EACH_TARGET (edge, node)
            if (!edge->target->value &&
                ~levels[edge->target->index] < get_block_scope_level(buffer_flow_get_depth(flow, node)))
                state->is_deferred[i] = true;
    }
}

/* The arrays are indexed by block index. */
struct exit_counts {
    uint32_t *subtree_exit_counts; /* the edges that leave the block's dominator subtree or return to it */
    uint32_t *edges_before;        /* the edges from all earlier blocks */
    uint64_t free_count, item_count;
};

static struct exit_counts *count_exits(struct arena *scratch, const struct block_order *order)
{
    struct exit_counts *counts = ARENA_NEW(scratch, struct exit_counts);
    counts->subtree_exit_counts = ARENA_ARRAY(scratch, uint32_t, order->count);
    counts->edges_before = ARENA_ARRAY(scratch, uint32_t, (size_t)order->count + 1);
    for (uint32_t i = 0; i < order->count; i++) {
        const struct cfg_node *node = order->nodes[i];
        counts->edges_before[i + 1] = counts->edges_before[i] + node->successor_count;
        counts->subtree_exit_counts[i] += node->successor_count;
        for (uint32_t s = 0; s < node->successor_count; s++)
            counts->subtree_exit_counts[node->successors[s]->dominator->subtree_begin]--;
    }
    for (uint32_t i = order->count; i-- > 1;)
        counts->subtree_exit_counts[order->nodes[i]->dominator->subtree_begin] +=
            counts->subtree_exit_counts[i];
    counts->item_count = counts->edges_before[order->count];
    return counts;
}

/* An upper bound on the edges on which `node` is freed while a later block still uses it. */
static uint32_t estimate_exits(const struct block_position *block_info, const struct exit_counts *counts,
                               const struct buffer_node *node, uint32_t last_use)
{
    uint32_t last = node->flags & BUFFER_FLAG_EXPOSED ? block_info->order->count - 1
                                                      : block_order_find_index(block_info->order, last_use);
    if (last <= block_info->block_index)
        return 0;
    uint32_t range_edge_count =
        counts->edges_before[last + 1] - counts->edges_before[block_info->block_index];
    return range_edge_count < counts->subtree_exit_counts[block_info->block_index]
               ? range_edge_count
               : counts->subtree_exit_counts[block_info->block_index];
}

/* Returns whether it marked any. */
static bool mark_buffers_with_many_exits(struct deferral_state *state)
{
    const struct buffer_flow *flow = state->flow;
    struct arena *scratch = &flow->job->scratch;
    struct map counts_by_order = {};
    node_vec candidates = {};
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        struct buffer_node *node = flow->nodes.items[i];
        if (node->replacement || node->kind == NODE_OTHER || !(node->provenance & PROVENANCE_HEAP))
            continue;
        const struct block_position *block_info = &flow->blocks[node->block->id];
        if (!block_info->order)
            continue;
        struct exit_counts *counts = map_get(&counts_by_order, (uintptr_t)block_info->order);
        if (!counts)
            map_put(scratch, &counts_by_order, (uintptr_t)block_info->order,
                    counts = count_exits(scratch, block_info->order));
        uint32_t last_use = node->last_use;
        FOR_EACH_TARGET (edge, node)
            if (edge->target->value && edge->target->value->op && edge->target->last_use > last_use)
                last_use = edge->target->last_use;
        uint32_t exit_count = estimate_exits(block_info, counts, node, last_use);
        counts->item_count++;
        if (exit_count > MAX_DIRECT_EXIT_COUNT) {
            counts->free_count += exit_count;
            VEC_PUSH(scratch, &candidates, node);
        }
    }
    bool marked = false;
    for (uint32_t i = 0; i < candidates.count; i++) {
        const struct buffer_node *node = candidates.items[i];
        const struct exit_counts *counts =
            map_get(&counts_by_order, (uintptr_t)flow->blocks[node->block->id].order);
        if (counts->free_count > MAX_FREES_PER_ITEM * counts->item_count)
            state->is_deferred[node->index] = marked = true;
    }
    return marked;
}

/* ---- Regions */

/* The task in the block of `node` that is its last and only asynchronous user, or null. */
static struct op *find_last_task(const struct buffer_flow *flow, const struct buffer_node *node)
{
    const struct buffer_node *task_node = node->targets ? node->targets->target : nullptr;
    if (!task_node || !task_node->task_level || node->is_returned || !node_is_fresh(node) ||
        (node->flags & (BUFFER_FLAG_STORED | BUFFER_FLAG_UNBOUNDED | BUFFER_FLAG_ADDRESS_TAKEN)))
        return nullptr;
    FOR_EACH_TARGET (edge, node)
        if (edge->target != task_node)
            return nullptr;
    struct op *task = task_node->last_user;
    bool is_last = node->last_use < flow->op_points[task->id].end;
    return op_is_sequential_task(task) && task->block == node->block && is_last ? task : nullptr;
}

/* ---- Buffers that are returned as tensors */

/* Returns the value to which the terminator of its block forwards `tensor` on every path: null if there is
 * none, and `tensor` itself if the function returns it. */
static const struct value *find_receiver(const struct buffer_flow *flow, const struct value *tensor)
{
    const struct block *block = value_get_block(tensor);
    const struct op *terminator = block_get_terminator(block);
    const struct block_order *order = flow->blocks[block->id].order;
    if (!terminator || terminator->successor_count > 1 || op_is_loop_like(block_get_parent_op(block)) ||
        (order && order->has_cycle))
        return nullptr;
    struct successor_operands branch = terminator->successor_count
                                           ? branch_get_successor_operands(terminator, 0)
                                           : terminator_get_successor_operands(terminator);
    FOR_EACH_USE (use, tensor) {
        uint32_t index = operand_get_index(use) - branch.operands.first;
        if (use->op == terminator && op_has_trait(terminator, OP_RETURN))
            return tensor;
        if (use->op == terminator && branch.inputs && index < branch.operands.count)
            return branch.inputs[index];
    }
    return nullptr;
}

/* Ownership of such a buffer passes to the caller. */
static bool is_always_returned_as_tensor(const struct buffer_flow *flow, const struct buffer_node *node)
{
    FOR_EACH_USE (use, node->value) {
        if (!op_is(use->op, &bufferization_to_tensor_op) || use->op->block != node->block)
            continue;
        for (const struct value *tensor = use->op->results[0], *next; tensor; tensor = next) {
            next = find_receiver(flow, tensor);
            if (next == tensor)
                return true;
        }
    }
    return false;
}

/* Whether the function's exits can compare the buffer's address with those of the handles that they return.
 */
static bool can_compare_at_exits(const struct buffer_node *node)
{
    const struct type *type = function_get_type(op_get_parent_with_trait(node->value->op, OP_FUNCTION));
    for (uint32_t i = 0; i < type->result_count; i++)
        if (type->results[i]->kind == TYPE_OPAQUE)
            return false;
    return true;
}

/* ---- Decisions */

static struct container_scope get_own_scope(const struct deferral_state *state,
                                            const struct buffer_node *node)
{
    if (node->flags & (BUFFER_FLAG_UNBOUNDED | BUFFER_FLAG_TASK_PENDING))
        return (struct container_scope){};
    /* A function returns a clone of a buffer whose free is deferred. */
    uint32_t depth = buffer_get_scope_depth(state->lifetimes, node);
    struct container_scope scope = {.depth = depth ? depth : 1,
                                    .returns_handle = node->flags & BUFFER_FLAG_HANDLE_RETURNED};
    if (node->flags & BUFFER_FLAG_STORED)
        scope = state->analysis->container_sets->scopes[node->index];
    if (scope.depth && scope.returns_handle)
        scope.depth = can_compare_at_exits(node);
    return scope;
}

/* Returns whether the user, or the function's caller, is responsible for the buffer. */
static bool is_owned_elsewhere(const struct buffer_flow *flow, const struct buffer_node *node)
{
    return is_manual_allocation(node) ||
           ((node->flags & BUFFER_FLAG_HANDLE_RETURNED) && is_always_returned_as_tensor(flow, node));
}

/* Returns, by class, whether the program's frees must remain. Otherwise a deferred free can replace them. */
static const bool *find_kept_frees(const struct deferral_state *state)
{
    const struct buffer_flow *flow = state->flow;
    uint16_t *flags = ARENA_ARRAY(&flow->job->scratch, uint16_t, flow->nodes.count);
    bool *frees_alias = ARENA_ARRAY(&flow->job->scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        uint32_t class = buffer_flow_get_class(flow, node);
        flags[class] |=
            node->flags | (state->is_deferred[i] || is_manual_allocation(node) ? BUFFER_FLAG_ESCAPES : 0);
        frees_alias[class] |= (node->flags & BUFFER_FLAG_FREED) && !node_is_fresh(node);
    }
    bool *keeps_frees = ARENA_ARRAY(&flow->job->scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < flow->nodes.count; i++)
        keeps_frees[i] =
            ((flags[i] & BUFFER_FLAG_FREED) && (flags[i] & (BUFFER_FLAG_STORED | BUFFER_FLAG_CONSUMED))) ||
            (frees_alias[i] && (flags[i] & BUFFER_FLAG_ESCAPES));
    return keeps_frees;
}

static bool is_heap_allocation(const struct buffer_node *node)
{
    return node_may_allocate(node) && (node->provenance & PROVENANCE_HEAP);
}

/* Results that may be one allocation are deferred together, to the outermost of their scopes. */
static uint32_t get_group_index(const struct buffer_node *node)
{
    return node->first_aliasing_result ? node->first_aliasing_result->index : node->index;
}

/* Returns, by group index, whether the allocations can have no owner. */
static const bool *find_deferred_groups(const struct deferral_state *state)
{
    const struct buffer_flow *flow = state->flow;
    bool *is_deferred = ARENA_ARRAY(&flow->job->scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        if (is_heap_allocation(node))
            is_deferred[get_group_index(node)] |=
                state->is_deferred[i] || state->keeps_frees[buffer_flow_get_class(flow, node)] ||
                (node->flags & (BUFFER_FLAG_ESCAPES | BUFFER_FLAG_HANDLE_RETURNED));
    }
    return is_deferred;
}

static void extend_group_scope(const struct deferral_state *state, const struct buffer_node *node,
                               struct container_scope *group)
{
    struct container_scope scope = get_own_scope(state, node);
    if (scope.depth && (!group->depth || scope.depth < group->depth))
        group->depth = scope.depth;
    group->returns_handle |= scope.depth && scope.returns_handle;
}

static void defer_free(struct deferral_state *state, struct buffer_node *node, struct container_scope scope)
{
    struct ownership_analysis *analysis = state->analysis;
    struct deferred_free free = {.node = node, .may_be_returned = scope.returns_handle};
    struct op *task = find_last_task(state->flow, node);
    bool is_freed = node->flags & BUFFER_FLAG_FREED;
    node->provenance |= PROVENANCE_UNMANAGED;
    if (analysis->container_sets->scopes[node->index].is_registered ||
        is_owned_elsewhere(state->flow, node) || state->is_freed_in_block[node->index]) {
        node->flags |= BUFFER_FLAG_FREED_LATER;
        return;
    }
    if (is_freed && state->keeps_frees[buffer_flow_get_class(state->flow, node)]) {
        node->flags |= BUFFER_FLAG_FREED_LATER | BUFFER_FLAG_MAY_LEAK;
        return;
    }
    if (task)
        free.scope.region = task->regions;
    else if (get_own_scope(state, node).depth)
        free.scope = buffer_find_scope(state->flow, node->block, scope.depth);
    if (!free.scope.region || free.scope.outlives_call) {
        node->flags |= BUFFER_FLAG_MAY_LEAK | (is_freed ? BUFFER_FLAG_FREED_LATER : BUFFER_FLAG_ESCAPES);
        return;
    }
    free.is_direct = task || (node->block == free.scope.region->first && !node->first_aliasing_result);
    node->flags |= BUFFER_FLAG_FREED_LATER | BUFFER_FLAG_FREE_DEFERRED;
    VEC_PUSH(&analysis->job->scratch, &analysis->deferred_frees, free);
}

static void build_container_sets(const struct deferral_state *state, const bool *is_deferred_group)
{
    struct ownership_analysis *analysis = state->analysis;
    struct buffer_flow *flow = state->flow;
    bool *is_candidate = ARENA_ARRAY(&flow->job->scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        is_candidate[i] = is_heap_allocation(node) && is_deferred_group[get_group_index(node)] &&
                          !is_owned_elsewhere(flow, node);
    }
    analysis->container_sets = container_sets_build(
        flow, analysis->root,
        &(struct container_options){is_candidate, state->keeps_frees, analysis->can_change_symbols});
}

/* Returns whether a free that cannot be removed may receive a buffer that this pass must otherwise free. */
static bool may_keep_free(const struct buffer_flow *flow)
{
    bool frees_alias = false;
    for (uint32_t i = 0; i < flow->frees.count; i++) {
        const struct buffer_node *node = buffer_flow_get_node(flow, flow->frees.items[i]->value);
        if (node->flags & BUFFER_FLAG_CONSUMED)
            return true;
        frees_alias |= !node_is_fresh(node);
    }
    for (uint32_t i = 0; frees_alias && i < flow->nodes.count; i++)
        if (is_manual_allocation(flow->nodes.items[i]))
            return true;
    return false;
}

void analyze_deferred_frees(struct ownership_analysis *analysis)
{
    struct buffer_flow *flow = analysis->flow;
    struct arena *scratch = &analysis->job->scratch;
    struct deferral_state state = {
        .analysis = analysis, .flow = flow, .is_deferred = ARENA_ARRAY(scratch, uint32_t, flow->nodes.count)};
    analysis->deferred_frees = (deferred_free_vec){};
    analysis->container_sets = nullptr;
    bool has_many_exits = mark_buffers_with_many_exits(&state);
    if (!has_many_exits && !flow->has_handles && !flow->has_escapes && !may_keep_free(flow))
        return;
    mark_outliving_handles(&state);
    buffer_flow_propagate_maximum(flow, state.is_deferred);
    state.lifetimes = buffer_lifetimes_build(flow);
    state.keeps_frees = find_kept_frees(&state);
    state.is_freed_in_block = ARENA_ARRAY(scratch, bool, flow->nodes.count);
    for (uint32_t i = 0; i < flow->frees.count; i++) {
        const struct buffer_node *node = buffer_flow_get_node(flow, flow->frees.items[i]->value);
        state.is_freed_in_block[node->index] |= flow->frees.items[i]->op->block == node->block;
    }
    const bool *is_deferred_group = find_deferred_groups(&state);
    build_container_sets(&state, is_deferred_group);
    struct container_scope *group_scopes = ARENA_ARRAY(scratch, struct container_scope, flow->nodes.count);
    for (uint32_t i = 0; i < flow->nodes.count; i++)
        if (is_heap_allocation(flow->nodes.items[i]))
            extend_group_scope(&state, flow->nodes.items[i],
                               &group_scopes[get_group_index(flow->nodes.items[i])]);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        struct buffer_node *node = flow->nodes.items[i];
        if (is_heap_allocation(node) && is_deferred_group[get_group_index(node)])
            defer_free(&state, node, group_scopes[get_group_index(node)]);
    }
}
