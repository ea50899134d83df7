#include "core/ir/effects.h"

#include "core/ir/region_branch.h"

unsigned operand_get_effects(const struct operand *operand)
{
    if (!type_is_memref(operand->value->type))
        return 0;
    if (!op_has_trait(operand->op, OP_EFFECTS_LISTED))
        return EFFECT_READ | EFFECT_WRITE | EFFECT_EXPOSE;
    const struct value_group *group = operand_get_group(operand);
    return group ? group->effects : 0;
}

enum buffer_source result_get_buffer_source(const struct value *result)
{
    const struct value_group *group = result_get_group(result);
    return group ? group->source : BUFFER_UNKNOWN;
}

/* Returns early once it has found any of `stop_effects`. Written operands usually come last. */
static inline unsigned gather_own_effects(const struct op *op, unsigned stop_effects)
{
    if (!op_has_trait(op, OP_EFFECTS_LISTED))
        return OP_READS | OP_WRITES | OP_HAS_OBSERVABLE_EFFECT;
    unsigned effects = op_has_trait(op, OP_OBSERVABLE) ? OP_HAS_OBSERVABLE_EFFECT : 0;
    for (uint32_t i = op->operand_count; i-- > 0 && !(effects & stop_effects);) {
        if (!type_is_memref(op_get_operand(op, i)->type))
            continue;
        unsigned memory = operand_get_effects(&op->operands[i]);
        effects |= memory & EFFECT_READ ? OP_READS : 0;
        effects |= memory & (EFFECT_WRITE | EFFECT_FREE | EFFECT_ESCAPE) ? OP_WRITES : 0;
    }
    for (uint32_t i = 0; i < op->result_count; i++) {
        if (!(op->results[i]->type->classes & (TYPES_IN_MEMREF | TYPES_IN_TENSOR)))
            continue;
        enum buffer_source source = result_get_buffer_source(op->results[i]);
        effects |= source == BUFFER_HEAP || source == BUFFER_STACK ? OP_ALLOCATES : 0;
    }
    return effects;
}

unsigned op_get_own_effects(const struct op *op)
{
    return gather_own_effects(op, 0);
}

static unsigned gather_effects(const struct op *op, unsigned stop_effects)
{
    unsigned effects = gather_own_effects(op, stop_effects);
    for (const struct op *inner = op; !(effects & stop_effects) && (inner = op_walk_next(inner, op));)
        effects |= op_get_own_effects(inner);
    return effects;
}

unsigned op_get_effects(const struct op *op)
{
    return gather_effects(op, 0);
}

bool op_is_trivially_dead(const struct op *op)
{
    return !op_has_trait(op, OP_TERMINATOR | OP_SYMBOL | OP_SYMBOL_TABLE) && !op_has_used_result(op) &&
           !(gather_effects(op, OP_WRITES | OP_HAS_OBSERVABLE_EFFECT) &
             (OP_WRITES | OP_HAS_OBSERVABLE_EFFECT));
}

bool op_itself_is_speculatable(const struct op *op)
{
    if (op_get_own_effects(op) || op_itself_may_not_return(op))
        return false;
    /* The dynamic sizes of an element-wise op's operands may disagree. */
    const struct type *type =
        op_has_trait(op, OP_ELEMENTWISE) && op->result_count ? op->results[0]->type : nullptr;
    if (type && type_is_tensor(type) && !type_has_static_shape(type))
        return false;
    if (op->def->is_speculatable)
        return op->def->is_speculatable(op);
    return op_has_trait(op, OP_SPECULATABLE | OP_CONSTANT);
}

bool op_is_speculatable(const struct op *op)
{
    if (!op_itself_is_speculatable(op))
        return false;
    FOR_EACH_NESTED_OP (inner, op)
        if (op_has_trait(inner, OP_TERMINATOR) ? op_get_own_effects(inner)
                                               : !op_itself_is_speculatable(inner))
            return false;
    return true;
}

bool op_itself_may_not_return(const struct op *op)
{
    if (!op_has_trait(op, OP_EFFECTS_LISTED) || op_is_while_like(op))
        return true;
    if (op_has_trait(op, OP_OBSERVABLE) && !op_has_trait(op, OP_ALWAYS_RETURNS))
        return true;
    /* Several blocks may form a cycle. */
    for (uint32_t i = 0; i < op->region_count; i++)
        if (op->regions[i].first != op->regions[i].last)
            return true;
    return op->region_count && op_has_unknown_region_flow(op);
}

bool op_may_not_return(const struct op *op)
{
    for (const struct op *inner = op; inner; inner = op_walk_next(inner, op))
        if (op_itself_may_not_return(inner))
            return true;
    return false;
}

bool op_runs_regions_asynchronously(const struct op *op)
{
    if (op_has_trait(op, OP_ASYNCHRONOUS))
        return true;
    return op->region_count && op_has_unknown_region_flow(op) &&
           (op_has_trait(op, OP_UNREGISTERED) || !op_has_trait(op, OP_EFFECTS_LISTED));
}

bool loop_runs_at_least_once(const struct op *op)
{
    if (op_is_while_like(op))
        return true;
    int64_t trip_count = op->def->get_trip_count ? op->def->get_trip_count(op) : DYNAMIC;
    return trip_count > 0;
}
