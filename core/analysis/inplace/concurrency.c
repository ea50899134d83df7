/* Accesses that run concurrently: asynchronous regions with the ops after them, and the iterations of a
 * parallel loop with each other. */
#include "core/analysis/inplace/concurrency.h"

#include "core/analysis/inplace/alias_classes.h"
#include "core/analysis/inplace/memory.h"
#include "core/analysis/overlap.h"

/* A token with more uses may be treated as never awaited. */
constexpr uint32_t MAX_TOKEN_USE_COUNT = 64;

/* ---- Asynchronous regions */

static bool may_use_operands_later(const struct op_info *info)
{
    const struct op *op = info->op;
    if (!info->is_known && op_may_return_token(op))
        return true;
    if (!op->region_count || !op_runs_regions_asynchronously(op))
        return false;
    for (uint32_t i = 0; i < op->region_count; i++)
        if (op->regions[i].first)
            return true;
    return false;
}

/* Returns the next asynchronous op around `owner` that captures the tensor of `use`, or null. */
static const struct op_info *get_outer_async_user(const struct function_analysis *state,
                                                  const struct tensor_use *use, const struct op_info *owner)
{
    const struct op_info *outer = owner->block_info->async_ancestor;
    return outer && use_get_tensor(state, use)->point < outer->begin ? outer : nullptr;
}

/* Returns the innermost asynchronous op that receives or captures the tensor of `use`, or null. */
static const struct op_info *get_async_user(const struct function_analysis *state,
                                            const struct tensor_use *use)
{
    return may_use_operands_later(use->owner) ? use->owner : get_outer_async_user(state, use, use->owner);
}

/* Whether a result of `op` other than the token may refer to a captured buffer. */
static bool may_yield_reference(const struct op *op)
{
    if (op->result_count <= 1)
        return false;
    const struct op *yield = op->region_count == 1 && op_get_body(op) ? op_get_body(op)->last : nullptr;
    for (uint32_t i = 0; yield && i < yield->operand_count; i++)
        if (!type_matches(op_get_operand(yield, i)->type,
                          TYPES_IN_SCALAR | TYPES_IN_VECTOR | TYPES_OF_INTEGER | TYPES_OF_FLOAT))
            return true;
    return !yield;
}

/* Returns an op of the same block that awaits a result of `op`, or null. */
static const struct op *find_completion(const struct op *op)
{
    if (!op_has_trait(op, OP_ASYNCHRONOUS) || op->result_count > MAX_TOKEN_USE_COUNT ||
        may_yield_reference(op))
        return nullptr;
    uint32_t use_count = 0;
    for (uint32_t i = 0; i < op->result_count; i++) {
        FOR_EACH_USE (use, op->results[i]) {
            if (use->op->def->token_role == TOKEN_AWAIT && use->op->block == op->block)
                return use->op;
            if (++use_count == MAX_TOKEN_USE_COUNT)
                return nullptr;
        }
    }
    return nullptr;
}

static void record_escape(struct function_analysis *state, const struct tensor_use *use)
{
    uint32_t point = use_get_tensor(state, use)->point;
    if (point > state->last_escaped_definition)
        state->last_escaped_definition = point;
}

void concurrency_record_uses(struct function_analysis *state, const struct op_info *info)
{
    FOR_EACH_TENSOR_USE (use, info) {
        const struct op_info *owner = get_async_user(state, use);
        if (owner && (use->reads || use_needs_decision(use)))
            VEC_PUSH(state->arena, &state->async_uses, use);
        bool escapes = use->pin == PIN_ESCAPED;
        for (; owner && !escapes; owner = get_outer_async_user(state, use, owner))
            escapes = !find_completion(owner->op);
        if (escapes)
            record_escape(state, use);
        else if (use->pin == PIN_EXPOSED)
            VEC_PUSH(state->arena, &state->exposing_uses, use);
    }
}

bool concurrency_pins_outlive_loop(struct function_analysis *state, const struct op_info *loop)
{
    while (state->exposing_uses.count && VEC_LAST(&state->exposing_uses)->owner->begin > loop->begin) {
        const struct tensor_use *use = VEC_POP(&state->exposing_uses);
        bool escapes = false;
        memory_get_pin_interval(state, use, &escapes);
        if (escapes)
            record_escape(state, use);
    }
    return state->last_escaped_definition > loop->begin;
}

static void add_pin(struct function_analysis *state, const struct tensor_use *use,
                    const struct op_info *owner)
{
    /* A pin does not conflict with the write of its own use. One execution of the region may race with the
     * next, so a write inside it is pinned by a duplicate of the use, unless it must be in place. */
    if (use->owner != owner && !use->must_be_in_place) {
        struct tensor_use *duplicate = arena_copy(state->arena, use, sizeof *use);
        duplicate->pin = PIN_ESCAPED;
        use = duplicate;
    }
    struct alias_class *class = alias_class_get(state, use_get_tensor(state, use));
    const struct op *completion = find_completion(owner->op);
    const struct op_info *last = completion ? op_info_lookup(state, completion) : nullptr;
    struct interval pin = memory_get_unbounded_pin(state, use, owner);
    if (last) {
        pin.first = owner->begin;
        pin.last = last->end;
    } else {
        class->flags |= CLASS_ESCAPES;
    }
    alias_class_add_pin(state, class, pin);
}

/* Pins are added before any decision, because a copy inside the region would itself read the buffer too
 * late. */
void concurrency_add_pins(struct function_analysis *state)
{
    for (uint32_t i = 0; i < state->async_uses.count; i++) {
        const struct tensor_use *use = state->async_uses.items[i];
        job_poll(state->job);
        for (const struct op_info *owner = get_async_user(state, use); owner;
             owner = get_outer_async_user(state, use, owner))
            add_pin(state, use, owner);
    }
}

/* ---- Parallel loops */

static bool is_parallel_insertion(const struct tensor_use *use)
{
    return use->owner->is_insertion && !use->owner->op->result_count &&
           use->owner->op->def->buffer->subset == SUBSET_INSERT;
}

void concurrency_check_shared_output(struct function_analysis *state, struct tensor_info *argument)
{
    FOR_EACH_USE_OF (use, state, argument) {
        if (!use->is_subset_destination || !is_parallel_insertion(use))
            continue;
        /* Iterations that read and insert the whole output already depend on sharing its buffer. */
        if (!use->owner->subset && argument->is_read)
            continue;
        if (!overlap_is_tile_exclusive(state->job, use->owner->op)) {
            argument->class_flags |= CLASS_HAS_OVERLAPPING_TILES;
            return;
        }
    }
}

/* Whether `write` stores each element at most once, with the value that the iteration then inserts. Such a
 * write adds no race beyond that of the insertion. */
static bool writes_final_values(const struct function_analysis *state, const struct tensor_use *write)
{
    if (is_parallel_insertion(write))
        return true;
    use_index first_use = write->target ? get_tensor(state, write->target)->uses : 0;
    const struct tensor_use *user = first_use ? get_use(state, first_use) : nullptr;
    return write->is_elementwise && !write->reads && user && !user->next && user->is_subset_source &&
           is_parallel_insertion(user);
}

unsigned concurrency_get_write_flags(const struct function_analysis *state, const struct tensor_use *write)
{
    uint32_t parallel_open = write->owner->block_info->parallel_begin;
    if (!state->analysis->options.check_parallel_regions)
        return 0;
    return (use_get_tensor(state, write)->storage_point < parallel_open ? CLASS_HAS_PARALLEL_WRITE : 0) |
           (writes_final_values(state, write) ? 0 : CLASS_HAS_INTERMEDIATE_WRITE);
}
