/* The passes that move an allocation: buffer-hoisting, buffer-loop-hoisting and promote-buffers-to-stack.
 *
 * Several executions of an allocation may share one buffer if no value that may alias it outlives the region
 * or the iteration that allocated it. */
#include "core/analysis/buffers/lifetime.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/data_layout.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"
#include "core/passes/memory/allocations.h"
#include "core/passes/memory/memory_passes.h"

/* How far an allocation moves up the dominator tree. This only bounds the compile time. */
constexpr uint32_t MAX_DOMINATOR_DEPTH = 256;

struct hoisting_state {
    struct job *job;
    const struct buffer_flow *flow;
    const struct buffer_lifetimes *lifetimes;
    const struct promotion_options *options;
    struct dependences dependences;
    /* By node index: the maximum over all nodes that the allocation may flow to. */
    uint32_t *last_use;               /* program point; untracked uses are ignored */
    uint32_t *reaches_block_argument; /* 1 if it is passed to a block */
    uint32_t *reaches_while_iter_arg; /* 1 if it is passed to the "before" region of a while-like op */
    struct map frees;                 /* by node index: an op_vec of the ops that free it directly */
    bool *has_other_frees;
};

static bool is_block_argument(const struct buffer_node *node)
{
    return node->value && !node->value->op;
}

static void propagate_uses(struct hoisting_state *state)
{
    const struct buffer_flow *flow = state->flow;
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        state->last_use[i] = node->last_use;
        state->reaches_block_argument[i] = is_block_argument(node) && node->block->previous;
        state->reaches_while_iter_arg[i] =
            is_block_argument(node) && region_is_while_condition(node->block->region);
    }
    buffer_flow_propagate_maximum(flow, state->reaches_while_iter_arg);
    buffer_flow_propagate_maximum(flow, state->last_use);
    buffer_flow_propagate_maximum(flow, state->reaches_block_argument);
}

static void collect_frees(struct hoisting_state *state)
{
    const struct buffer_flow *flow = state->flow;
    struct arena *scratch = &state->job->scratch;
    for (uint32_t i = 0; i < flow->frees.count; i++) {
        struct op *free = flow->frees.items[i]->op;
        uint32_t index = buffer_flow_get_node(flow, flow->frees.items[i]->value)->index;
        op_vec *frees = map_get(&state->frees, index);
        if (!frees)
            map_put(scratch, &state->frees, index, frees = ARENA_NEW(scratch, op_vec));
        VEC_PUSH(scratch, frees, free);
        state->has_other_frees[index] |= free->def != &memref_dealloc_op;
    }
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        for (const struct flow_edge *edge = node->sources; (node->flags & BUFFER_FLAG_FREED) && edge;
             edge = edge->next_source)
            state->has_other_frees[edge->source->index] = true;
        for (const struct flow_edge *edge = node->callers; (node->flags & BUFFER_FLAG_FREED) && edge;
             edge = edge->next_source)
            state->has_other_frees[edge->source->index] = true;
    }
}

typedef void allocation_visitor(struct hoisting_state *state, const struct buffer_node *node);

static bool visit_allocations(struct job *job, struct op *root, const void *options,
                              allocation_visitor *visit)
{
    const struct buffer_flow *flow = buffer_flow_build(job, root, nullptr, nullptr);
    struct hoisting_state state = {
        .job = job,
        .flow = flow,
        .options = options,
        .lifetimes = buffer_lifetimes_build(flow),
        .dependences = {.job = job},
        .last_use = ARENA_ARRAY(&job->scratch, uint32_t, flow->nodes.count),
        .reaches_block_argument = ARENA_ARRAY(&job->scratch, uint32_t, flow->nodes.count),
        .reaches_while_iter_arg = ARENA_ARRAY(&job->scratch, uint32_t, flow->nodes.count),
        .has_other_frees = ARENA_ARRAY(&job->scratch, bool, flow->nodes.count)};
    propagate_uses(&state);
    collect_frees(&state);
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        const struct buffer_node *node = flow->nodes.items[i];
        job_poll(job);
        if (node->value &&
            (op_is(node->value->op, &memref_alloc_op) || op_is(node->value->op, &memref_alloca_op)) &&
            !(node->flags & BUFFER_FLAG_ESCAPES) && !state.has_other_frees[i])
            visit(&state, node);
    }
    return true;
}

/* ---- Shared queries */

static const struct block_position *get_block_info(const struct hoisting_state *state,
                                                   const struct block *block)
{
    return &state->flow->blocks[block->id];
}

static bool may_repeat_in_region(const struct hoisting_state *state, const struct block *block)
{
    const struct block_order *order = get_block_info(state, block)->order;
    return order && order->has_cycle && block->previous;
}

static bool is_freed_in_its_block(const struct hoisting_state *state, const struct buffer_node *node)
{
    const op_vec *frees = map_get(&state->frees, node->index);
    for (uint32_t i = 0; frees && i < frees->count; i++)
        if (frees->items[i]->block == node->block)
            return true;
    return false;
}

/* The buffer of `node` is dead when its region exits or executes again. If it has untracked uses or is
 * deallocated manually, only a free in its block proves that. */
static bool stays_in_its_region(const struct hoisting_state *state, const struct buffer_node *node)
{
    if ((buffer_has_untracked_uses(node) || op_get_attr(node->value->op, MANUAL_DEALLOCATION)) &&
        !is_freed_in_its_block(state, node))
        return false;
    return buffer_get_scope_depth(state->lifetimes, node) >= buffer_flow_get_depth(state->flow, node) &&
           !(state->reaches_block_argument[node->index] && may_repeat_in_region(state, node->block));
}

/* ---- buffer-hoisting */

static void hoist_to_dominator(struct hoisting_state *state, struct op *op, uint32_t last_use)
{
    const struct block_position *info = get_block_info(state, op->block);
    if (!info->order || info->order->has_cycle)
        return;
    const struct cfg_node *node = info->order->nodes[info->block_index];
    for (uint32_t i = 0; i < MAX_DOMINATOR_DEPTH && node->dominator &&
                         last_use >= info->order->first_points[node->subtree_end];
         i++) {
        node = node->dominator;
        op_insert_before(op, node->block->last);
    }
}

/* An allocation that already has a free would leak on the new paths. */
static void hoist_out_of_branches(struct hoisting_state *state, const struct buffer_node *node)
{
    struct op *op = node->value->op;
    if (op->def != &memref_alloc_op || (node->flags & BUFFER_FLAG_FREED) ||
        op_get_attr(op, MANUAL_DEALLOCATION) || !buffer_get_scope_depth(state->lifetimes, node) ||
        !allocation_is_speculatable(op))
        return;
    uint32_t last_use = state->last_use[node->index];
    for (;;) {
        hoist_to_dominator(state, op, last_use);
        struct op *parent = op_get_parent(op);
        if (op->block->previous || !op_has_exclusive_regions(parent) ||
            op_has_trait(parent, OP_ISOLATED | OP_PARALLEL) || op_runs_regions_asynchronously(parent) ||
            last_use < state->flow->op_points[parent->id].end - 1)
            return;
        op_insert_before(op, parent);
    }
}

static bool hoist_buffers(struct job *job, struct op *root, const void *options)
{
    return visit_allocations(job, root, options, hoist_out_of_branches);
}

const struct pass_def buffer_hoisting_pass = {
    .name = "buffer-hoisting",
    .summary = "Move allocations out of branches, to where they dominate all that may use them",
    .run = hoist_buffers,
};

/* ---- buffer-loop-hoisting */

/* The buffer of `node` may become a result of its while-like loop, but does not cross the back edge. */
static bool only_exits_while_loop(const struct hoisting_state *state, const struct buffer_node *node)
{
    return region_is_while_condition(node->block->region) && !node->block->previous && !node->block->next &&
           !state->reaches_while_iter_arg[node->index] && !buffer_has_untracked_uses(node) &&
           !(node->flags & BUFFER_FLAG_FREED) && allocation_is_replaceable(node->value->op);
}

/* A free in the allocation's block is hoisted out of each loop together with it. */
static void hoist_out_of_loops(struct hoisting_state *state, const struct buffer_node *node)
{
    struct op *op = node->value->op;
    const op_vec *frees = map_get(&state->frees, node->index);
    struct op *free = frees ? frees->items[0] : nullptr;
    if (!stays_in_its_region(state, node)) {
        if (only_exits_while_loop(state, node) && allocation_can_hoist_from_loop(&state->dependences, op))
            allocation_hoist_from_loop(&state->dependences, op, nullptr);
        return;
    }
    if (free && (frees->count > 1 || free->block != op->block))
        return;
    while (allocation_can_hoist_from_loop(&state->dependences, op)) {
        if (free)
            operand_set(&free->operands[0], node->value);
        allocation_hoist_from_loop(&state->dependences, op, free);
    }
}

static bool hoist_loop_buffers(struct job *job, struct op *root, const void *options)
{
    return visit_allocations(job, root, options, hoist_out_of_loops);
}

const struct pass_def buffer_loop_hoisting_pass = {
    .name = "buffer-loop-hoisting",
    .summary = "Hoist allocations that do not outlive an iteration out of their loops",
    .run = hoist_loop_buffers,
};

/* ---- promote-buffers-to-stack */

/* A size that is the rank of a memref is known to be small. */
static bool is_small(const struct op *op, const struct promotion_options *options)
{
    const struct type *type = op->results[0]->type;
    int64_t bytes = data_layout_get_buffer_size(type);
    if (!op->operand_count)
        return bytes != DYNAMIC && bytes <= options->max_bytes;
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!op_is(op_get_operand(op, i)->op, &memref_rank_op))
            return false;
    return type->rank <= options->max_rank;
}

/* Stack memory is not released after each iteration, so an allocation that may repeat moves to the start of
 * its allocation scope. Returns the op to insert `op` before, or null if there is no legal insertion point.
 */
static struct op *find_stack_insertion_point(const struct hoisting_state *state, struct op *op)
{
    bool repeats = false;
    struct block *block = op->block;
    for (;; block = block_get_parent_op(block)->block) {
        const struct op *parent = block_get_parent_op(block);
        repeats |= may_repeat_in_region(state, block);
        if (op_has_trait(parent, OP_FUNCTION) ||
            (op_has_trait(parent, OP_ALLOCATION_SCOPE) && !op_is_loop_like(parent)))
            break;
        if (!op_is_region_branch(parent) || op_has_trait(parent, OP_PARALLEL | OP_ISOLATED) ||
            op_runs_regions_asynchronously(parent))
            return nullptr;
        repeats |= op_is_loop_like(parent);
    }
    if (!repeats)
        return op;
    return !allocation_is_speculatable(op) ? nullptr : block->region->first->first;
}

static void promote_to_stack(struct hoisting_state *state, const struct buffer_node *node)
{
    struct op *op = node->value->op;
    if (op->def != &memref_alloc_op || !is_small(op, state->options) || !stays_in_its_region(state, node))
        return;
    struct op *anchor = find_stack_insertion_point(state, op);
    if (!anchor)
        return;
    op_set_def(state->job, op, &memref_alloca_op);
    /* A view of bytes as wider elements relies on the alignment that malloc gives. */
    constexpr int64_t HEAP_ALIGNMENT = 16;
    if (job_may_contain_op(state->job, &memref_view_op) && op->results[0]->type->element->width == 8 &&
        !op_get_attr(op, "alignment"))
        op_set_attr(state->job, op, "alignment", attr_get_i64(state->job, HEAP_ALIGNMENT));
    op_insert_before(op, anchor);
    const op_vec *frees = map_get(&state->frees, node->index);
    for (uint32_t i = 0; frees && i < frees->count; i++)
        op_erase(frees->items[i]);
}

static bool promote_buffers(struct job *job, struct op *root, const void *options)
{
    return visit_allocations(job, root, options, promote_to_stack);
}

static const struct pass_option promotion_option_table[] = {
    {"max-alloc-size-in-bytes", OPTION_INT, offsetof(struct promotion_options, max_bytes), "1024", nullptr,
     "The largest buffer of static size to put on the stack"},
    {"max-rank-of-allocated-memref", OPTION_INT, offsetof(struct promotion_options, max_rank), "1", nullptr,
     "The highest rank of a buffer whose dynamic sizes are all results of memref.rank"},
    {0},
};

const struct pass_def promote_to_stack_pass = {
    .name = "promote-buffers-to-stack",
    .summary = "Put small buffers that stay within their region on the stack",
    .options = promotion_option_table,
    .options_size = sizeof(struct promotion_options),
    .run = promote_buffers,
};
