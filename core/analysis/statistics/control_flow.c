/* Propagates allocation sizes and the bounds on live bytes through branches, loops and blocks. */
#include "core/analysis/statistics/control_flow.h"

#include "core/analysis/statistics/ops.h"
#include "core/ir/cfg.h"
#include "core/ir/effects.h"
#include "core/ir/region_branch.h"

/* The execution count of code that runs at most once. */
static struct statistic get_conditional_count(const struct statistics_state *state)
{
    return (struct statistic){.value = 1,
                              .unknown = true,
                              .is_bound = true,
                              .formula = state->sizes ? size_from_constant(state->job, 1) : nullptr};
}

static struct statistic get_region_execution_count(const struct statistics_state *state, const struct op *op)
{
    if (op->def->get_trip_count) {
        struct statistic count = statistic_from_count(op->def->get_trip_count(op));
        if (count.unknown && state->sizes)
            statistic_set_formula(state->job, &count, size_get_trip_count(state->sizes, op));
        return count;
    }
    if (!op_has_exclusive_regions(op))
        return statistic_from_count(DYNAMIC);
    return op->region_count == 1 ? statistic_from_exact(1) : get_conditional_count(state);
}

/* With `is_back_edge`, the uses of the successor inputs have already been visited. */
static void visit_branch(struct statistics_state *state, const struct op *op, struct successor_operands edge,
                         bool is_back_edge)
{
    for (uint32_t i = 0; i < edge.operands.count; i++) {
        const struct value *passed = op_get_operand(op, edge.operands.first + i);
        if (!type_is_memref(passed->type))
            continue;
        const struct allocation *allocation = statistics_get_allocation(state, passed);
        if (statistics_join_allocation(state, &state->allocations[edge.inputs[i]->id], allocation) &&
            is_back_edge)
            state->revised_allocation = true;
        if (edge.exit_inputs)
            statistics_join_allocation(state, &state->allocations[edge.exit_inputs[i]->id], allocation);
    }
}

static void visit_alternatives(struct statistics_state *state, const struct op *op,
                               struct statistic execution_count)
{
    struct live_bytes before = state->live, after = before;
    uint64_t event_count = state->allocation_count + state->free_count;
    for (uint32_t i = 0; i < op->region_count; i++) {
        state->live = before;
        statistics_visit_region(state, &op->regions[i], execution_count);
        after = i ? live_bytes_join(state->job, after, state->live) : state->live;
    }
    state->live = after;
    state->peak.is_loose |=
        op->region_count > 1 && state->allocation_count + state->free_count != event_count;
    if (op_has_trait(op, OP_ALLOCATION_SCOPE)) {
        state->live.stack = before.stack;
        state->live.max_stack = before.max_stack;
    }
}

/* `before` and `*after` are the bounds around the first iteration. Widens `*after` to cover all iterations.
 * The peak of the first bounds that of the others, unless an iteration may increase the live bytes. */
static void extrapolate_iterations(struct statistics_state *state, struct byte_range before,
                                   struct byte_range *after)
{
    state->is_unbounded |= after->max > before.max;
    if (after->min < before.min)
        after->min = INT64_MIN;
}

/* Drops the peak's formula unless the live bytes are provably at most those of `assumed`. */
static void check_formulas_within(struct statistics_state *state, struct live_bytes assumed)
{
    if (!size_is_at_most(state->job, state->live.max_heap, assumed.max_heap) ||
        !size_is_at_most(state->job, state->live.max_stack, assumed.max_stack))
        state->peak.formula = nullptr;
}

/* `outer` is the peak's formula before a loop, and `state->peak.formula` that of its body, which counts only
 * if `run_count` is not 0. */
static void merge_loop_peak(struct statistics_state *state, const struct size_expr *outer,
                            struct statistic run_count)
{
    struct job *job = state->job;
    const struct size_expr *inner = state->peak.formula;
    if (!size_is_at_most(job, inner, outer)) {
        state->peak.is_loose |= run_count.unknown && (!run_count.formula || run_count.is_bound);
        if (run_count.formula)
            inner = size_multiply(job, inner, size_min(job, run_count.formula, size_from_constant(job, 1)));
    }
    state->peak.formula = size_max(job, outer, inner);
}

/* The regions of a loop, or of an op whose control flow is unknown, are visited once, as one iteration. */
static void visit_iterations(struct statistics_state *state, const struct op *op, struct statistic run_count,
                             struct statistic execution_count)
{
    struct live_bytes before = state->live, at_exit = before;
    uint64_t allocation_count = state->allocation_count, free_count = state->free_count;
    bool was_revised = state->revised_allocation, repeats = run_count.unknown || run_count.value > 1;
    const struct size_expr *outer_peak = state->peak.formula;
    state->peak.formula = outer_peak ? size_from_constant(state->job, 0) : nullptr;
    state->revised_allocation = false;
    for (uint32_t i = 0; i < op->region_count; i++) {
        statistics_visit_region(state, &op->regions[i], execution_count);
        at_exit = i ? live_bytes_join(state->job, at_exit, state->live) : state->live;
    }
    merge_loop_peak(state, outer_peak, run_count);
    if (!loop_runs_at_least_once(op))
        at_exit = live_bytes_join(state->job, before, at_exit);
    if (repeats) {
        check_formulas_within(state, before);
        state->peak.is_loose |= state->live.max_heap != before.max_heap;
        extrapolate_iterations(state, before.heap, &state->live.heap);
        extrapolate_iterations(state, before.stack, &state->live.stack);
    }
    state->live = live_bytes_join(state->job, state->live, at_exit);
    bool is_concurrent = op_runs_regions_asynchronously(op) || (repeats && op_has_trait(op, OP_PARALLEL));
    statistics_mark_unbounded(state, is_concurrent && state->allocation_count != allocation_count);
    if (state->revised_allocation) {
        statistics_mark_unbounded(state, repeats && state->free_count != free_count);
        for (uint32_t i = 0; i < op->result_count; i++)
            state->allocations[op->results[i]->id] = &UNKNOWN_ALLOCATION;
    }
    state->revised_allocation = was_revised;
}

static void visit_regions(struct statistics_state *state, const struct op *op,
                          struct statistic execution_count)
{
    struct statistic run_count = get_region_execution_count(state, op);
    if (op_is_loop_like(op))
        visit_branch(state, op, loop_get_entry_operands(op), false);
    if (op_has_exclusive_regions(op) && !op_runs_regions_asynchronously(op))
        visit_alternatives(state, op, statistic_multiply(state->job, execution_count, run_count));
    else if (run_count.value || run_count.unknown)
        visit_iterations(state, op, run_count, statistic_multiply(state->job, execution_count, run_count));
}

struct block_state {
    struct live_bytes entry;
    bool is_visited;
};

/* The state of a block that no edge has reached yet starts as the current one. */
static struct block_state *get_block_state(struct statistics_state *state, const struct block *block)
{
    struct block_state *entry = map_get(&state->block_states, block->id);
    if (!entry) {
        entry = ARENA_NEW(&state->job->scratch, struct block_state);
        entry->entry = state->live;
        map_put(&state->job->scratch, &state->block_states, block->id, entry);
    }
    return entry;
}

/* An edge to a block that has been visited must satisfy the bounds that were assumed at its entry. */
static void visit_edges(struct statistics_state *state, const struct op *branch)
{
    bool was_revised = state->revised_allocation;
    for (uint32_t i = 0; i < branch->successor_count; i++) {
        struct block_state *target = get_block_state(state, op_get_successor(branch, i));
        state->revised_allocation = false;
        visit_branch(state, branch, branch_get_successor_operands(branch, i), target->is_visited);
        state->peak.is_loose |= branch->successor_count > 1;
        if (target->is_visited) {
            statistics_mark_unbounded(state, state->revised_allocation);
            state->is_unbounded |= !live_bytes_contains(target->entry, state->live);
            check_formulas_within(state, target->entry);
        } else {
            target->entry = live_bytes_join(state->job, target->entry, state->live);
        }
    }
    state->revised_allocation = was_revised;
}

static void visit_exit(struct statistics_state *state, const struct op *terminator)
{
    const struct op *parent = op_get_parent(terminator);
    if (op_has_trait(terminator, OP_RETURN) && parent == state->node->function) {
        for (uint32_t i = 0; i < terminator->operand_count; i++) {
            if (!type_is_memref(op_get_operand(terminator, i)->type))
                continue;
            struct allocation returned = *statistics_get_allocation(state, op_get_operand(terminator, i));
            returned.record = -1;
            statistics_join_allocation(state, &state->results[i],
                                       statistics_create_allocation(state, returned));
        }
    } else {
        visit_branch(state, terminator, terminator_get_successor_operands(terminator),
                     op_is_loop_like(parent));
    }
}

void statistics_visit_region(struct statistics_state *state, const struct region *region,
                             struct statistic execution_count)
{
    struct live_bytes at_exit = state->live;
    bool has_exit = false;
    FOR_EACH_BLOCK (block, region) {
        if (block->previous) {
            struct block_state *entry = get_block_state(state, block);
            entry->is_visited = true;
            state->live = entry->entry;
        }
        struct statistic block_execution_count =
            block->previous ? statistic_multiply(state->job, execution_count,
                                                 region_get_cfg(state->job, region)->has_cycle
                                                     ? statistic_from_count(DYNAMIC)
                                                     : get_conditional_count(state))
                            : execution_count;
        FOR_EACH_OP (op, block) {
            statistics_record_op(state, op, block_execution_count);
            if (op->region_count && !op_has_definition_regions(op))
                visit_regions(state, op, block_execution_count);
        }
        const struct op *terminator = block_get_terminator(block);
        if (terminator && terminator->successor_count) {
            visit_edges(state, terminator);
            continue;
        }
        if (terminator)
            visit_exit(state, terminator);
        at_exit = has_exit ? live_bytes_join(state->job, at_exit, state->live) : state->live;
        has_exit = true;
    }
    state->live = at_exit;
}
