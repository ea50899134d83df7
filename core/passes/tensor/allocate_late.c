/* bufd-allocate-late: sinks an allocation or a tensor computation to its first user, if that extends no other
 * live range. The inputs of a computation must be read-only tensors, or still be live at that user. */
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/memref/memref.h"
#include "core/ir/effects.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/utils/aliasing_operand.h"

constexpr uint32_t UNBOUNDED_POSITION = UINT32_MAX;

/* A position is the index of an op in pre-order, starting at 1. */
struct value_info {
    uint32_t last_read;  /* UNBOUNDED_POSITION for a read-only tensor, which the function does not allocate */
    uint32_t sink_limit; /* the last position to which its defining op can sink; 0 if it cannot move */
};

struct sink_state {
    struct job *job;
    struct dependences dependences;
    uint32_t *positions;       /* by op id */
    struct value_info *values; /* by value id */
    bool has_tensors;          /* among the operands and results of the candidates */
    op_vec candidates;         /* the ops with one shaped result */
};

static bool is_view(const struct op *op)
{
    if (!op->def->buffer)
        return op_is(op, &memref_subview_op) || op_is(op, &memref_cast_op);
    return op_is_tensor_view(op) || (op->def->buffer->subset == SUBSET_EXTRACT && !op_get_own_effects(op));
}

static uint32_t get_last_read(const struct sink_state *state, const struct value *tensor)
{
    return is_read_only_tensor(tensor) ? UNBOUNDED_POSITION : state->values[tensor->id].last_read;
}

static void collect_candidates(struct sink_state *state, const struct op *root)
{
    uint32_t op_position = 0;
    FOR_EACH_NESTED_OP (op, root) {
        state->positions[op->id] = ++op_position;
        if (op->result_count != 1 || !type_is_shaped(op->results[0]->type))
            continue;
        job_poll(state->job);
        VEC_PUSH(&state->job->scratch, &state->candidates, op);
        state->has_tensors = state->has_tensors || op_has_tensor_values(op);
        if (!type_is_tensor(op->results[0]->type))
            continue;
        if (is_view(op) && get_last_read(state, op_get_operand(op, 0)) == UNBOUNDED_POSITION)
            state->values[op->results[0]->id].last_read = UNBOUNDED_POSITION;
        for (uint32_t i = linalg_is_structured(op) ? linalg_get_inputs(op).count : 0; i-- > 0;) {
            uint32_t *last = &state->values[op_get_operand(op, i)->id].last_read;
            *last = *last > op_position ? *last : op_position;
        }
    }
}

/* The sink limit that `operand` imposes on its op. An operand that the op updates in place can sink together
 * with it. */
static uint32_t get_operand_sink_limit(const struct sink_state *state, const struct operand *operand,
                                       struct aliasing_operand aliasing)
{
    const struct op *op = operand->op;
    const struct value *value = operand->value;
    if (!type_is_tensor(value->type))
        return type_is_memref(value->type) ? 0 : UNBOUNDED_POSITION;
    if (operand == aliasing.source && aliasing.kind == ALIASING_OVERWRITE)
        return op_is_slice_extraction(value->op) ? 0 : UNBOUNDED_POSITION;
    bool in_place = operand == aliasing.source ||
                    (aliasing.kind == ALIASING_OVERWRITE && value->type == op->results[0]->type);
    if (in_place && value_get_block(value) == op->block && state->values[value->id].sink_limit &&
        has_one_user(value))
        return state->values[value->id].sink_limit;
    return get_last_read(state, value);
}

static uint32_t get_computation_sink_limit(const struct sink_state *state, const struct op *op)
{
    struct aliasing_operand aliasing = get_aliasing_operand(state->job, op->results[0]);
    uint32_t sink_limit = UNBOUNDED_POSITION;
    for (uint32_t i = 0; i < op->operand_count && sink_limit > state->positions[op->id]; i++) {
        uint32_t limit = get_operand_sink_limit(state, &op->operands[i], aliasing);
        sink_limit = limit < sink_limit ? limit : sink_limit;
    }
    if (sink_limit <= state->positions[op->id])
        return 0;
    FOR_EACH_NESTED_OP (inner, op)
        if (op_get_own_effects(inner) || op_has_tensor_values(inner))
            return 0;
    return sink_limit;
}

static uint32_t get_sink_limit(const struct sink_state *state, const struct op *op)
{
    if (op_is(op, &memref_alloc_op) || op_is_empty_tensor(op))
        return UNBOUNDED_POSITION;
    if (is_view(op))
        return state->values[op_get_operand(op, 0)->id].sink_limit;
    return type_is_tensor(op->results[0]->type) && linalg_is_structured(op)
               ? get_computation_sink_limit(state, op)
               : 0;
}

static void sink_to_first_user(struct sink_state *state, struct op *op)
{
    struct op *first = nullptr;
    FOR_EACH_USE (use, op->results[0]) {
        struct op *user = op_find_ancestor_in_block(use->op, op->block);
        if (!user)
            user = op->block->last;
        if (user == op->next)
            return;
        if (!first || op_is_before(user, first))
            first = user;
    }
    if (!first || state->positions[first->id] > state->values[op->results[0]->id].sink_limit ||
        !dependence_can_move_before(&state->dependences, op, first))
        return;
    dependence_move_before(&state->dependences, op, first);
    state->positions[op->id] = state->positions[first->id];
}

static bool allocate_late(struct job *job, struct op *root, const void *)
{
    struct sink_state state = {
        .job = job,
        .dependences = {.job = job},
        .positions = ARENA_ARRAY(&job->scratch, uint32_t, job->op_count),
        .values = ARENA_ARRAY(&job->scratch, struct value_info, job->value_count),
    };
    collect_candidates(&state, root);
    if (state.has_tensors)
        state.dependences = dependence_analyze(job, root);
    for (uint32_t i = 0; i < state.candidates.count; i++)
        state.values[state.candidates.items[i]->results[0]->id].sink_limit =
            get_sink_limit(&state, VEC_FORWARD(&state.candidates, i));
    for (uint32_t i = state.candidates.count; i-- > 0;) {
        struct op *op = VEC_BACKWARD(&state.candidates, i);
        if (state.values[op->results[0]->id].sink_limit)
            sink_to_first_user(&state, op);
    }
    return true;
}

const struct pass_def allocate_late_pass = {
    .name = "bufd-allocate-late",
    .summary = "Move allocations, and tensors whose inputs remain live, down to their first use",
    .run = allocate_late,
    .preserved_analyses = ANALYSIS_STORAGE,
};
