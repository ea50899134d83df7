/* bufd-refill: a splat or undefined tensor is cheaper to rematerialize than to copy. Each op that needs
 * exclusive access to such a tensor gets a new one, created directly before it. */
#include "core/dialects/linalg/linalg.h"
#include "core/ir/region_branch.h"
#include "core/passes/tensor/splat.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/utils/aliasing_operand.h"

struct rematerialize_state {
    struct dependences dependences;
    VEC(bool) is_exclusive; /* by value id: caches the positive results of has_exclusive_buffer() */
};

/* Whether `tensor` and each tensor that it is a view of are defined in `block` and have no other user. */
static bool has_exclusive_buffer(struct rematerialize_state *state, const struct value *tensor,
                                 const struct block *block)
{
    struct arena *lists = &state->dependences.job->lists;
    const struct value *source = tensor;
    for (;; source = op_get_operand(source->op, 0)) {
        if (value_get_block(source) != block || value_get_constant(source) ||
            (!value_has_one_use(source) && !find_paired_extraction(source)))
            return false;
        if (!op_is_tensor_view(source->op) || TABLE_AT(lists, &state->is_exclusive, source->id))
            break;
    }
    for (; tensor != source; tensor = op_get_operand(tensor->op, 0))
        TABLE_AT(lists, &state->is_exclusive, tensor->id) = true;
    return true;
}

/* `result` is the result that is written to `operand`, or null if the op forwards the operand. */
static void rematerialize_operand(struct rematerialize_state *state, struct operand *operand,
                                  const struct value *result)
{
    struct job *job = state->dependences.job;
    struct value *old = operand->value;
    if (!type_is_tensor(old->type))
        return;
    unsigned constraints = storage_get_constraints(&state->dependences.storage, old);
    struct builder builder = builder_create_before_op_or_wrapper(job, operand->op);
    struct splat splat;
    if ((constraints & STORAGE_PINNED) || has_exclusive_buffer(state, old, builder.block) ||
        !match_splat(job, old, &splat))
        return;
    bool needs_contents = !result || get_aliasing_operand(job, result).kind == ALIASING_UPDATE;
    /* A tensor.empty may have been initialized through its to_buffer. */
    if ((constraints & STORAGE_EXPOSED) && needs_contents && !splat_is_defined(splat))
        return;
    bool was_empty = op_is_empty_tensor(old->op);
    if (was_empty)
        builder.location = old->op->location;
    struct value *replacement = build_empty_like(&builder, old, was_empty ? nullptr : operand->op);
    value_inherit_name(replacement, old);
    if (needs_contents && splat_is_defined(splat)) {
        replacement =
            linalg_build_fill(&builder, build_splat_element(&builder, splat), replacement)->results[0];
        value_inherit_name(replacement, old);
    }
    operand_set_and_erase_dead(&state->dependences, operand, replacement);
}

/* A function's caller and a loop's next iteration both need a buffer that they own and may write. */
static bool transfers_operand_ownership(const struct op *op)
{
    if (!op_has_trait(op, OP_TERMINATOR))
        return op_is_while_like(op);
    return op_has_trait(op, OP_RETURN) || (!op->successor_count && op_is_loop_like(op_get_parent(op)));
}

static void rematerialize_operands(struct rematerialize_state *state, struct op *op)
{
    if (transfers_operand_ownership(op)) {
        /* The layout of a returned slice is a part of the function's signature. */
        for (uint32_t i = 0; i < op->operand_count; i++)
            if (!op_has_trait(op, OP_RETURN) || !op_is_tensor_view(op_get_operand(op, i)->op))
                rematerialize_operand(state, &op->operands[i], nullptr);
        return;
    }
    for (uint32_t i = 0; op->operand_count && i < op->result_count; i++) {
        if (!type_is_tensor(op->results[i]->type))
            continue;
        struct operand *written = find_written_operand(state->dependences.job, op->results[i]);
        if (written)
            rematerialize_operand(state, written, op->results[i]);
    }
}

static bool rematerialize_splats(struct job *job, struct op *root, const void *)
{
    struct rematerialize_state state = {.dependences = dependence_analyze(job, root)};
    /* Only ops before the current one are added or erased. */
    FOR_EACH_NESTED_OP (op, root) {
        struct arena_mark mark = arena_get_mark(&job->scratch);
        rematerialize_operands(&state, op);
        arena_release(&job->scratch, mark);
        job_poll(job);
    }
    return true;
}

const struct pass_def refill_pass = {
    .name = "bufd-refill",
    .summary = "Rematerialize a shared fill, splat or tensor.empty for each op that writes it",
    .run = rematerialize_splats,
    .preserved_analyses = ANALYSIS_STORAGE | ANALYSIS_CALL_GRAPH | ANALYSIS_SIZES,
};
