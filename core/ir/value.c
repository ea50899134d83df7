/* Use lists, names and constants of values. */
#include "core/ir/ir.h"

void operand_set(struct operand *operand, struct value *value)
{
    if (operand->value) {
        assert(*operand->previous_next_use == operand);
        assert(!operand->next_use || operand->next_use->value == operand->value);
        *operand->previous_next_use = operand->next_use;
        if (operand->next_use)
            operand->next_use->previous_next_use = operand->previous_next_use;
    }
    operand->value = nullptr;
    if (value)
        operand_link(operand, value);
}

void value_replace_uses(struct value *old, struct value *replacement)
{
    value_replace_uses_except(old, replacement, nullptr);
}

void value_replace_uses_except(struct value *old, struct value *replacement, const struct op *excluded_user)
{
    if (old == replacement)
        return;
    FOR_EACH_USE_SAFE (use, old)
        if (use->op != excluded_user)
            operand_set(use, replacement);
}

void value_inherit_name(struct value *value, const struct value *from)
{
    if (value->name_length)
        return;
    value->name = from->name;
    value->name_length = from->name_length;
    value->position = from->position;
}

const struct attr *value_get_constant(const struct value *value)
{
    return value->op && op_has_trait(value->op, OP_CONSTANT) ? op_get_attr(value->op, "value") : nullptr;
}

bool value_get_constant_int(const struct value *value, int64_t *result)
{
    const struct attr *constant = value_get_constant(value);
    if (!constant || constant->kind != ATTR_INTEGER || constant->type->width > 64)
        return false;
    *result = constant->integer;
    return true;
}
