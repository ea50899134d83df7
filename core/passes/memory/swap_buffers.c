/* bufd-swap-buffers: multiple buffering. If a loop carries a new allocation that is dead after N more
 * iterations, it rotates N + 1 buffers instead. */
#include "core/analysis/buffers/lifetime.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/region_branch.h"
#include "core/passes/memory/allocations.h"
#include "core/passes/memory/memory_passes.h"

constexpr uint32_t MAX_ROTATION_LENGTH = 64;

/* An allocation whose buffer its loop carries. */
struct swap_candidate {
    struct op *alloc;
    value_vec iter_args; /* of region 0: those that hold the buffer in the following iterations, in order */
    bool reuses_initial_buffers;
};

typedef VEC(struct swap_candidate) candidate_vec;

/* ---- Selection */

static bool has_single_block_regions(const struct op *loop)
{
    for (uint32_t r = 0; r < loop->region_count; r++)
        if (!loop->regions[r].first || loop->regions[r].first->next)
            return false;
    return true;
}

static void find_candidates(struct job *job, const struct op *loop, struct map *seen,
                            candidate_vec *candidates)
{
    if (!op_is_sequential_loop(loop) || !has_single_block_regions(loop))
        return;
    for (uint32_t r = 0; r < loop->region_count; r++) {
        const struct op *terminator = loop->regions[r].first->last;
        for (uint32_t i = 0; i < terminator->operand_count; i++) {
            job_poll(job);
            const struct value *yielded = op_get_operand(terminator, i);
            struct op *alloc = type_is_memref(yielded->type) ? buffer_find_view_root(yielded)->op : nullptr;
            if (!alloc || !allocation_is_replaceable(alloc) || alloc->block != terminator->block ||
                map_get(seen, alloc->id))
                continue;
            map_put(&job->scratch, seen, alloc->id, alloc);
            VEC_PUSH(&job->scratch, candidates, (struct swap_candidate){.alloc = alloc});
        }
    }
}

/* Nothing frees the buffer or uses it untracked. */
static bool is_tracked(const struct buffer_node *node)
{
    return node && !buffer_has_untracked_uses(node) && !(node->flags & BUFFER_FLAG_FREED);
}

/* Collects `candidate->iter_args`. Returns false unless, within the loop, the buffer only passes from one
 * region argument to the next until it is dead. */
static bool trace_buffer(const struct buffer_flow *flow, struct swap_candidate *candidate)
{
    const struct op *loop = op_get_parent(candidate->alloc);
    const struct buffer_node *node = buffer_flow_get_node(flow, candidate->alloc->results[0]);
    for (uint32_t length = 0; length < 2 * MAX_ROTATION_LENGTH && is_tracked(node); length++) {
        const struct buffer_node *next = nullptr;
        FOR_EACH_TARGET (edge, node) {
            const struct value *target = edge->target->value;
            if (target && target->op == loop)
                continue;
            if (next || !target || block_get_parent_op(target->block) != loop)
                return false;
            next = edge->target;
        }
        if (!next)
            return true;
        if (next->value->block == op_get_body(loop))
            VEC_PUSH(&flow->job->scratch, &candidate->iter_args, next->value);
        node = next;
    }
    return false;
}

static struct value *get_init(const struct op *loop, const struct value *iter_arg)
{
    return op_get_operand(loop, loop->operand_count - (iter_arg->block->argument_count - iter_arg->index));
}

/* The init of `iter_arg` is an allocation like `alloc`, and has no later use. */
static bool can_reuse_init(const struct buffer_flow *flow, const struct op *alloc,
                           const struct value *iter_arg)
{
    const struct op *loop = op_get_parent(alloc);
    const struct value *init = get_init(loop, iter_arg);
    if (!allocation_is_replaceable(init->op) || init->op->block != loop->block ||
        init->type != alloc->results[0]->type ||
        allocation_get_alignment(init->op) != allocation_get_alignment(alloc))
        return false;
    for (uint32_t i = 0; i < alloc->operand_count; i++)
        if (op_get_operand(init->op, i) != op_get_operand(alloc, i))
            return false;
    const struct buffer_node *node = buffer_flow_get_node(flow, init);
    return is_tracked(node) && node->last_user == loop && node->targets && !node->targets->next_target &&
           node->targets->target == buffer_flow_get_node(flow, iter_arg);
}

/* Whether the loop passes `buffer` itself to `iter_arg`, and not a view of it. */
static bool is_passed_unchanged(const struct value *buffer, const struct value *iter_arg)
{
    const struct op *loop = block_get_parent_op(iter_arg->block);
    const struct block *last = loop->regions[loop->region_count - 1].first;
    const struct value *yielded = op_get_operand(
        last->last, last->last->operand_count - (iter_arg->block->argument_count - iter_arg->index));
    if (op_is_while_like(loop) && yielded->block == last)
        yielded = op_get_operand(iter_arg->block->last, yielded->index + 1);
    return yielded == buffer;
}

static bool can_reuse_initial_buffers(const struct buffer_flow *flow, const struct swap_candidate *candidate)
{
    const struct value *buffer = candidate->alloc->results[0];
    for (uint32_t i = 0; i < candidate->iter_args.count; i++) {
        const struct value *iter_arg = candidate->iter_args.items[i];
        if (!is_passed_unchanged(buffer, iter_arg) || !can_reuse_init(flow, candidate->alloc, iter_arg))
            return false;
        buffer = iter_arg;
    }
    return candidate->iter_args.count > 0;
}

static bool accept_candidate(struct dependences *dependences, const struct buffer_flow *flow,
                             struct swap_candidate *candidate)
{
    const struct op *loop = op_get_parent(candidate->alloc);
    int64_t trip_count = loop->def->get_trip_count ? loop->def->get_trip_count(loop) : DYNAMIC;
    if (!trace_buffer(flow, candidate) ||
        (trip_count != DYNAMIC && trip_count <= candidate->iter_args.count + 1))
        return false;
    /* An initial buffer of the same size proves that the size is valid before the loop. */
    candidate->reuses_initial_buffers = can_reuse_initial_buffers(flow, candidate);
    return candidate->reuses_initial_buffers || allocation_can_hoist_from_loop(dependences, candidate->alloc);
}

/* ---- Rewriting */

/* Makes `value`, from region 0, available in the last region. */
static struct value *forward_to_last_region(struct job *job, struct op *loop, struct value *value)
{
    if (!op_is_while_like(loop))
        return value;
    op_append_operands(job, op_get_body(loop)->last, &value, 1);
    op_add_result(job, loop, value->type);
    return block_add_argument(job, loop->regions[1].first, value->type);
}

/* Adds an iter_arg that starts with a clone of `alloc`. The caller must yield a value for it. */
static struct value *add_spare_buffer(struct job *job, struct op *loop, const struct op *alloc)
{
    struct builder builder = builder_create_before(job, loop);
    struct value *initial = build_clone(&builder, alloc, nullptr)->results[0];
    op_append_operands(job, loop, &initial, 1);
    if (!op_is_while_like(loop))
        op_add_result(job, loop, initial->type);
    return block_add_argument(job, op_get_body(loop), initial->type);
}

static void rotate_buffers(struct dependences *dependences, struct swap_candidate candidate)
{
    struct job *job = dependences->job;
    struct op *alloc = candidate.alloc, *loop = op_get_parent(alloc);
    struct op *yield = loop->regions[loop->region_count - 1].first->last;
    uint32_t carried_count = candidate.iter_args.count;
    if (!carried_count) {
        allocation_hoist_from_loop(dependences, alloc, nullptr);
        return;
    }
    if (!candidate.reuses_initial_buffers)
        allocation_guard_loop(dependences, alloc);
    struct value *current = add_spare_buffer(job, loop, alloc);
    bool is_in_first_region = alloc->block == op_get_body(loop);
    if (candidate.reuses_initial_buffers) {
        struct value *released =
            forward_to_last_region(job, loop, candidate.iter_args.items[carried_count - 1]);
        op_append_operands(job, yield, &released, 1);
        current = is_in_first_region ? current : forward_to_last_region(job, loop, current);
    } else {
        for (uint32_t i = 0; i < carried_count; i++) {
            struct value *next = forward_to_last_region(job, loop, add_spare_buffer(job, loop, alloc));
            op_append_operands(job, yield, &next, 1);
        }
        struct value *forwarded = forward_to_last_region(job, loop, current);
        op_append_operands(job, yield, &forwarded, 1);
        current = is_in_first_region ? current : forwarded;
    }
    op_replace(alloc, &current);
}

static bool swap_buffers(struct job *job, struct op *root, const void *)
{
    if (!job->has_loops)
        return true;
    struct dependences dependences = {.job = job};
    struct map seen = {};
    candidate_vec candidates = {}, accepted = {};
    FOR_EACH_NESTED_OP (op, root)
        find_candidates(job, op, &seen, &candidates);
    /* The flow graph describes the IR as it is now, so all decisions come before the first change. */
    const struct buffer_flow *flow =
        candidates.count ? buffer_flow_build(job, root, nullptr, nullptr) : nullptr;
    for (uint32_t i = 0; i < candidates.count; i++)
        if (accept_candidate(&dependences, flow, &candidates.items[i]))
            VEC_PUSH(&job->scratch, &accepted, candidates.items[i]);
    for (uint32_t i = 0; i < accepted.count; i++) {
        job_poll(job);
        rotate_buffers(&dependences, accepted.items[i]);
    }
    return true;
}

const struct pass_def swap_buffers_pass = {
    .name = "bufd-swap-buffers",
    .summary = "Rotate buffers in a loop instead of allocating in each iteration",
    .run = swap_buffers,
};
