/* The `is_speculatable` callbacks of the ops on tensors and memrefs. The verifier has checked every static
 * size and offset, so only dynamic ones can make such an op undefined. */
#include "core/dialects/utils/rules.h"

static bool is_statically_shaped(const struct type *type)
{
    return !type_is_shaped(type) || type_has_static_shape(type);
}

bool has_only_static_shapes(const struct op *op)
{
    for (uint32_t i = 0; i < op->operand_count; i++)
        if (!is_statically_shaped(op_get_operand_type(op, i)))
            return false;
    for (uint32_t i = 0; i < op->result_count; i++)
        if (!is_statically_shaped(op->results[i]->type))
            return false;
    return true;
}

bool is_static_slice(const struct op *op)
{
    return type_is_shaped(op_get_operand_type(op, op->operand_count - 1)) && has_only_static_shapes(op);
}

static bool is_constant_below(const struct value *index, int64_t limit)
{
    int64_t constant;
    return limit != DYNAMIC && value_get_constant_int(index, &constant) && constant >= 0 && constant < limit;
}

bool is_dim_in_range(const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0);
    return !source->unranked && is_constant_below(op_get_operand(op, 1), source->rank);
}

bool is_extraction_in_bounds(const struct op *op)
{
    const struct type *source = op_get_operand_type(op, 0);
    for (uint32_t dim = 0; dim < source->rank; dim++)
        if (!is_constant_below(op_get_operand(op, dim + 1), source->shape[dim]))
            return false;
    return true;
}
