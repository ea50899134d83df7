/* bufd-recompute: an element-wise result that is live but unused at the peak of its block is computed again
 * after the peak, if its inputs stay live until then anyway. The copies remain only if the cost model finds
 * the peak lower. */
#include "core/passes/tensor/payload.h"
#include "core/passes/tensor/read_ranges.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/utils/aliasing_operand.h"

constexpr uint32_t MAX_ROUND_COUNT = 3;
constexpr uint32_t MAX_RECOMPUTED_COST = 3 * LIBRARY_CALL_COST;

struct recomputation {
    struct op *original, *copy;
};

struct recompute_state {
    struct job *job;
    struct dependences dependences;
    struct read_ranges ranges;
    VEC(struct recomputation) recomputations; /* of the current block; in `job->lists` */
};

struct peak {
    struct op *op;
    int64_t bytes;
};

/* The results of a function need their buffers whatever is recomputed, so only its temporaries count. */
static struct peak find_peak(struct recompute_state *state, const struct block *block)
{
    struct job *job = state->job;
    struct arena_mark mark = arena_get_mark(&job->scratch);
    struct memory_profile profile = cost_model_profile_block(&state->ranges.model, block);
    struct map returned = {}; /* by value id */
    for (uint32_t i = 0; op_has_trait(block->last, OP_RETURN) && i < block->last->operand_count; i++) {
        const struct value *root = read_ranges_get_root(&state->ranges, op_get_operand(block->last, i));
        if (type_is_tensor(root->type) && is_allocated_in_block(root, block))
            map_put(&job->scratch, &returned, root->id, root);
    }
    struct peak peak = {block->first, 0};
    int64_t returned_bytes = 0;
    for (uint32_t i = 0; i < profile.count; i++) {
        struct op *op = profile.ops[i];
        for (uint32_t r = 0; r < op->result_count; r++)
            if (map_get(&returned, op->results[r]->id))
                returned_bytes += cost_model_get_bytes(&state->ranges.model, op->results[r]);
        if (profile.live_bytes[i] - returned_bytes > peak.bytes)
            peak = (struct peak){op, profile.live_bytes[i] - returned_bytes};
    }
    arena_release(&job->scratch, mark);
    return peak;
}

static bool is_candidate(const struct op *op)
{
    if (op->result_count != 1 || !linalg_is_structured(op) ||
        !op_is_empty_tensor(op_get_operand(op, op->operand_count - 1)->op))
        return false;
    const struct operand *use = op->results[0]->first_use;
    return use && (use->next_use || op_is_tensor_view(use->op));
}

static bool is_shallow_view(const struct value *tensor, const struct op *source)
{
    for (uint32_t depth = 0; depth < MAX_VIEW_DEPTH && tensor->op != source; depth++) {
        if (tensor->op->operand_count != 1)
            return false;
        tensor = op_get_operand(tensor->op, 0);
    }
    return tensor->op == source;
}

/* Keeps the `uses` that follow `peak`, and returns the first op of the block that has one. Returns null if
 * `peak` itself needs the result of `op`. */
static struct op *select_late_uses(operand_vec *uses, const struct op *op, const struct op *peak)
{
    struct op *first = nullptr;
    uint32_t count = 0;
    for (uint32_t i = 0; i < uses->count; i++) {
        struct op *user = op_find_ancestor_in_block(uses->items[i]->op, op->block);
        if (!user || user == peak || !is_shallow_view(uses->items[i]->value, op))
            return nullptr;
        if (op_is_before(user, peak))
            continue;
        if (op_has_trait(user, OP_TERMINATOR))
            return nullptr;
        uses->items[count++] = uses->items[i];
        first = !first || op_is_before(user, first) ? user : first;
    }
    uses->count = count;
    return first;
}

/* Returns the view of the copy that corresponds to `tensor`. The recursion is MAX_VIEW_DEPTH deep at most. */
static struct value *clone_views(struct recompute_state *state, struct builder *builder, struct map *mapping,
                                 const struct value *tensor)
{
    if (!map_get(mapping, tensor->id)) {
        clone_views(state, builder, mapping, op_get_operand(tensor->op, 0));
        read_ranges_add_op(&state->ranges, build_clone(builder, tensor->op, mapping), builder->before);
    }
    return map_get(mapping, tensor->id);
}

/* Whether `op` is cheap, and its inputs are live until `anchor` anyway. If so, sets `reads` to them. */
static bool is_profitable_to_recompute(struct recompute_state *state, struct op *op, const struct op *anchor,
                                       value_vec *reads)
{
    struct job *job = state->job;
    if (!is_elementwise_producer(job, op))
        return false;
    struct payload payload = payload_analyze(job, op);
    if (!payload.is_fusible || payload.cost > MAX_RECOMPUTED_COST ||
        linalg_payload_uses_operand(op, op->operand_count - 1))
        return false;
    *reads = payload_collect_reads(job, op, &payload);
    return read_ranges_get_extension(&state->ranges, *reads, op, anchor) <=
           get_negligible_bytes(cost_model_get_bytes(&state->ranges.model, op->results[0]));
}

/* Whether `op` could be recomputed for its second user. A block without such an op is not measured. */
static bool may_be_recomputed(struct recompute_state *state, struct op *op)
{
    operand_vec uses = collect_uses_through_views(state->job, op->results[0]);
    const struct op *first = select_late_uses(&uses, op, op);
    const struct op *second = nullptr;
    for (uint32_t i = 0; first && i < uses.count; i++) {
        const struct op *user = op_find_ancestor_in_block(uses.items[i]->op, op->block);
        if (user != first && (!second || op_is_before(user, second)))
            second = user;
    }
    value_vec reads;
    return second && is_profitable_to_recompute(state, op, second, &reads);
}

static void recompute_after_peak(struct recompute_state *state, struct op *op, const struct op *peak)
{
    struct job *job = state->job;
    struct value *result = op->results[0];
    operand_vec uses = collect_uses_through_views(job, result);
    struct op *anchor = select_late_uses(&uses, op, peak);
    value_vec reads;
    if (!anchor || storage_get_constraints(&state->dependences.storage, result) ||
        !is_profitable_to_recompute(state, op, anchor, &reads) ||
        !dependence_can_move_before(&state->dependences, op, anchor))
        return;
    struct builder builder = builder_create_before(job, anchor);
    struct map mapping = {};
    read_ranges_add_op(&state->ranges,
                       build_clone(&builder, op_get_operand(op, op->operand_count - 1)->op, &mapping),
                       anchor);
    struct op *copy = build_clone(&builder, op, &mapping);
    read_ranges_add_op(&state->ranges, copy, anchor);
    read_ranges_add_reads(&state->ranges, reads, copy);
    for (uint32_t i = 0; i < uses.count; i++) {
        struct value *old = uses.items[i]->value;
        operand_set(uses.items[i], clone_views(state, &builder, &mapping, old));
        erase_unused_views(old->op);
    }
    read_ranges_update_uses(&state->ranges, result);
    read_ranges_update_uses(&state->ranges, copy->results[0]);
    VEC_PUSH(&job->lists, &state->recomputations, (struct recomputation){op, copy});
}

/* Returns whether it changed `block`. */
static bool recompute_in_block(struct recompute_state *state, const struct block *block)
{
    struct job *job = state->job;
    struct peak peak = find_peak(state, block);
    int64_t lowest_bytes = peak.bytes;
    uint32_t kept_count = state->recomputations.count = 0;
    for (uint32_t round = 0; round < MAX_ROUND_COUNT; round++) {
        uint32_t old_count = state->recomputations.count;
        /* Last to first, so that a copy's input can be recomputed in turn. */
        for (struct op *op = peak.op->previous; op; op = op->previous) {
            struct arena_mark mark = arena_get_mark(&job->scratch);
            if (is_candidate(op))
                recompute_after_peak(state, op, peak.op);
            arena_release(&job->scratch, mark);
            job_poll(job);
        }
        if (state->recomputations.count == old_count)
            break;
        peak = find_peak(state, block);
        if (peak.bytes < lowest_bytes) {
            lowest_bytes = peak.bytes;
            kept_count = state->recomputations.count;
        }
    }
    while (state->recomputations.count > kept_count) {
        struct recomputation undone = VEC_POP(&state->recomputations);
        value_replace_uses(undone.copy->results[0], undone.original->results[0]);
        erase_if_unused(&state->dependences, undone.copy);
    }
    for (uint32_t i = 0; i < kept_count; i++)
        if (!state->recomputations.items[i].original->erased)
            erase_if_unused(&state->dependences, state->recomputations.items[i].original);
    return kept_count > 0;
}

static bool run_recompute(struct job *job, struct op *root, const void *)
{
    op_vec candidates = {};
    FOR_EACH_NESTED_OP (op, root)
        if (is_candidate(op))
            VEC_PUSH(&job->scratch, &candidates, op);
    if (!candidates.count)
        return true;
    struct recompute_state state = {
        .job = job, .dependences = dependence_analyze(job, root), .ranges = read_ranges_analyze(job, root)};
    bool *is_visited = ARENA_ARRAY(&job->scratch, bool, job->block_count);
    bool has_changed = false;
    for (uint32_t i = 0; i < candidates.count; i++) {
        struct op *op = candidates.items[i];
        struct arena_mark mark = arena_get_mark(&job->scratch);
        if (!op->erased && !is_visited[op->block->id] && may_be_recomputed(&state, op)) {
            is_visited[op->block->id] = true;
            has_changed |= recompute_in_block(&state, op->block);
        }
        arena_release(&job->scratch, mark);
    }
    /* Each of the two ops has fewer users than the original had, and may now fuse into them. */
    return !has_changed || pass_run(job, &fuse_elementwise_pass, root, nullptr);
}

const struct pass_def recompute_pass = {
    .name = "bufd-recompute",
    .summary = "Compute a cheap element-wise result again after the peak, instead of keeping it",
    .run = run_recompute,
    .preserved_analyses = ANALYSIS_STORAGE | ANALYSIS_SIZES,
};
