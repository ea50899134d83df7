/* The effects of ops on globals and memrefs. A tensor whose buffer is exposed as a memref is pinned: no
 * tensor op may write it while the memref is live. */
#include "core/analysis/inplace/memory.h"

#include "core/ir/effects.h"

constexpr uint32_t MAX_MEMREF_USE_COUNT = 256;

bool memory_is_changed_by(const struct operand *operand)
{
    return operand_get_effects(operand) & (EFFECT_WRITE | EFFECT_FREE | EFFECT_ESCAPE);
}

/* Returns the kinds of memory that `op` may write without referring to them in an operand or attribute. */
static unsigned get_implicit_writes(const struct op *op, const struct call_summary *callee)
{
    if (callee)
        return callee->written_memory;
    bool is_opaque = !op_has_trait(op, OP_EFFECTS_LISTED | OP_TERMINATOR | OP_SYMBOL | OP_SYMBOL_TABLE);
    return is_opaque ? CLASS_FROM_GLOBAL | CLASS_FROM_BUFFER : 0;
}

void memory_record_writes(struct function_analysis *state, struct op_info *info, enum memory_binding binding,
                          const struct call_summary *callee)
{
    const struct op *op = info->op;
    struct memory_write write = {.owner = info,
                                 .implicit_kinds = get_implicit_writes(op, callee),
                                 .stores_global = binding == BINDING_STORES_GLOBAL};
    bool may_write =
        !op_has_trait(op, OP_TERMINATOR) && (!callee || (callee->written_memory & CLASS_FROM_BUFFER));
    for (uint32_t i = 0; may_write && !write.writes_operand && i < op->operand_count; i++)
        write.writes_operand =
            type_is_memref(op_get_operand(op, i)->type) && memory_is_changed_by(&op->operands[i]);
    unsigned written_memory = write.implicit_kinds | (write.stores_global ? CLASS_FROM_GLOBAL : 0) |
                              (write.writes_operand ? CLASS_FROM_BUFFER : 0);
    state->written_memory |= written_memory;
    if (written_memory)
        VEC_PUSH(state->arena, &state->memory_writes, write);
}

/* ---- Pins */

bool op_may_return_token(const struct op *op)
{
    if (op_has_trait(op, OP_EFFECTS_LISTED))
        return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (op->results[i]->type->kind == TYPE_OPAQUE)
            return true;
    return false;
}

/* Extends `pin` over the ops that use the memref results of `op`, or memrefs derived from them. Returns false
 * if those cannot all be found. */
static bool extend_pin_over_users(const struct function_analysis *state, const struct op *op,
                                  struct interval *pin, uint32_t *use_count)
{
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!type_is_memref(op->results[i]->type) && !type_is_tensor(op->results[i]->type))
            continue;
        FOR_EACH_USE (operand, op->results[i]) {
            const struct op_info *user = op_info_lookup(state, operand->op);
            if (!user || ++*use_count > MAX_MEMREF_USE_COUNT || op_has_trait(user->op, OP_TERMINATOR) ||
                (op_has_trait(user->op, OP_EFFECTS_LISTED) &&
                 (operand_get_effects(operand) & (EFFECT_ESCAPE | EFFECT_EXPOSE))))
                return false;
            const struct op_info *async_owner = user->block_info->async_ancestor;
            if ((async_owner && async_owner->begin > pin->first) ||
                op_runs_regions_asynchronously(user->op) || op_may_return_token(user->op))
                return false;
            const struct loop_info *loop = find_outermost_loop_after(user->block_info->loop, pin->first);
            uint32_t last = loop ? loop->end : user->end;
            pin->last = last > pin->last ? last : pin->last;
            if (!extend_pin_over_users(state, user->op, pin, use_count))
                return false;
        }
    }
    return true;
}

struct interval memory_get_unbounded_pin(const struct function_analysis *state, const struct tensor_use *use,
                                         const struct op_info *start)
{
    const struct loop_info *loop = find_outermost_loop_after(start->block_info->loop, 0);
    return (struct interval){
        .use = use, .first = loop ? loop->begin : start->begin, .last = state->last_point, .is_pin = true};
}

struct interval memory_get_pin_interval(struct function_analysis *state, const struct tensor_use *use,
                                        bool *escapes)
{
    const struct op_info *info = use->owner;
    struct interval pin = {.use = use, .first = info->begin, .last = info->end, .is_pin = true};
    uint32_t use_count = 0;
    if (use->pin == PIN_NESTED)
        pin.last--;
    *escapes = use->pin == PIN_ESCAPED ||
               (use->pin == PIN_EXPOSED && !extend_pin_over_users(state, info->op, &pin, &use_count));
    return *escapes ? memory_get_unbounded_pin(state, use, info) : pin;
}
