/* A loop over elements can have billions of iterations. An affine index is extreme in the first or the last
 * one, so only those two are executed, and every buffer that the loop may write to becomes unknown. */
#include "core/check/symbolic_trace.h"

#include "core/interpreter/handler.h"

constexpr uint64_t MAX_UNSAMPLED_TRIP_COUNT = 4;

struct loop_summary {
    bool is_elementwise;
    VEC(const struct value *) written_buffers;
};

/* Integers that a loop carries may decide addresses and branches, so they must stay known. */
static const struct loop_summary *summarize_loop(struct symbolic_state *state, const struct op *loop)
{
    struct job *job = state->job;
    struct loop_summary *summary = map_get(&state->loop_summaries, loop->id);
    if (summary)
        return summary;
    summary = ARENA_NEW(&job->lists, struct loop_summary);
    map_put(&job->lists, &state->loop_summaries, loop->id, summary);
    for (uint32_t i = 0; i < loop->result_count; i++)
        if (!type_matches(loop->results[i]->type, TYPES_IN_SCALAR | TYPES_IN_VECTOR | TYPES_OF_FLOAT))
            return summary;
    FOR_EACH_NESTED_OP (op, loop) {
        job_poll(job);
        const char *name = op->def->name;
        if (op_has_trait(op, OP_CALL | OP_UNREGISTERED) || strstr(name, "linalg.") ||
            strstr(name, "dealloc") || strstr(name, ".copy") || strstr(name, "ml_program.") ||
            strstr(name, "materialize"))
            return summary;
        for (uint32_t i = 0; i < op->result_count; i++)
            if (type_matches(op->results[i]->type, TYPES_IN_TENSOR | TYPES_IN_MEMREF))
                return summary;
        for (uint32_t i = 0; i < op->operand_count; i++)
            if (type_is_memref(op_get_operand(op, i)->type) && may_write_memory(op))
                VEC_PUSH(&job->lists, &summary->written_buffers, op_get_operand(op, i));
    }
    summary->is_elementwise = true;
    return summary;
}

struct loop_bounds {
    int64_t lower, upper, step;
};

static bool evaluate_affine_bound(struct interpreter *interpreter, const struct op *loop, const char *name,
                                  uint32_t *next_operand, int64_t *bound)
{
    const struct affine_map *map = op_get_attr(loop, name)->map;
    const int64_t *operands =
        interpreter_get_indices(interpreter, loop, *next_operand, map->dim_count + map->symbol_count);
    *next_operand += map->dim_count + map->symbol_count;
    return map->result_count == 1 &&
           affine_evaluate(map->results[0], operands, operands + map->dim_count, bound);
}

static bool get_loop_bounds(struct interpreter *interpreter, const struct op *loop,
                            struct loop_bounds *bounds)
{
    if (strcmp(loop->def->name, "affine.for") == 0) {
        uint32_t next_operand = 0;
        bounds->step = op_get_attr(loop, "step")->integer;
        return evaluate_affine_bound(interpreter, loop, "lowerBoundMap", &next_operand, &bounds->lower) &&
               evaluate_affine_bound(interpreter, loop, "upperBoundMap", &next_operand, &bounds->upper);
    }
    if (strcmp(loop->def->name, "scf.for") != 0 || op_get_attr(loop, "unsignedCmp"))
        return false;
    const int64_t *operands = interpreter_get_indices(interpreter, loop, 0, 3);
    *bounds = (struct loop_bounds){operands[0], operands[1], operands[2]};
    return true;
}

bool symbolic_sample_loop(struct interpreter *interpreter, const struct op *op)
{
    struct symbolic_state *state = symbolic_get_state(interpreter);
    struct loop_bounds bounds;
    if (!op->region_count || !get_loop_bounds(interpreter, op, &bounds) || bounds.step <= 0 ||
        bounds.upper <= bounds.lower)
        return false;
    uint64_t last_iteration = ((uint64_t)bounds.upper - (uint64_t)bounds.lower - 1) / (uint64_t)bounds.step;
    const struct loop_summary *summary = summarize_loop(state, op);
    if (last_iteration < MAX_UNSAMPLED_TRIP_COUNT || !summary->is_elementwise)
        return false;
    for (uint32_t i = 0; !state->sampled_loop_depth && i < summary->written_buffers.count; i++)
        symbolic_write_unknown(interpreter,
                               interpreter_get_value(interpreter, summary->written_buffers.items[i])->shaped);
    state->has_sampled_loops = true;
    state->sampled_loop_depth++;
    const struct block *body = op_get_body(op);
    const uint64_t iterations[] = {0, last_iteration};
    for (size_t i = 0; i < COUNT_OF(iterations); i++) {
        int64_t induction_value = (int64_t)((uint64_t)bounds.lower + iterations[i] * (uint64_t)bounds.step);
        interpreter_set_scalar(interpreter, body->arguments[0],
                               scalar_from_integer(body->arguments[0]->type, induction_value));
        for (uint32_t j = 1; j < body->argument_count; j++)
            symbolic_set_unknown(interpreter, body->arguments[j]);
        interpreter_run_region(interpreter, op->regions);
        interpreter->current_op = op;
    }
    state->sampled_loop_depth--;
    for (uint32_t i = 0; i < op->result_count; i++)
        symbolic_set_unknown(interpreter, op->results[i]);
    return true;
}
