#include "core/passes/utils/op_classes.h"

#include "core/dialects/tensor/tensor.h"

/* The buffer model and the operands of `op` describe all that it does. */
static bool is_fully_modelled(const struct op *op)
{
    return op && op->def->buffer && !op->region_count && op->def->buffer->binding == BINDING_NONE &&
           (op->def->traits & (OP_EFFECTS_LISTED | OP_OBSERVABLE)) == OP_EFFECTS_LISTED;
}

static bool has_data_operand_from(const struct op *op, uint32_t first_index)
{
    for (uint32_t i = first_index; i < op->operand_count; i++)
        if (op_get_operand(op, i)->type->classes & (TYPES_IN_TENSOR | TYPES_IN_MEMREF))
            return true;
    return false;
}

static bool has_one_tensor_result(const struct op *op)
{
    return op->result_count == 1 && type_is_tensor(op->results[0]->type);
}

bool op_is_tensor_view(const struct op *op)
{
    if (op_is(op, &tensor_expand_shape_op) || op_is(op, &tensor_collapse_shape_op) ||
        op_is(op, &tensor_extract_slice_op))
        return true;
    if (!is_fully_modelled(op) || !op->operand_count || !has_one_tensor_result(op) ||
        !type_is_tensor(op_get_operand(op, 0)->type))
        return false;
    struct operand_behaviour source = operand_get_declared_behaviour(&op->operands[0]);
    return (source.alias == ALIAS_VIEW || source.alias == ALIAS_RESHAPE ||
            source.alias == ALIAS_EQUIVALENT) &&
           !access_writes(source.access) && !source.must_be_in_place && !has_data_operand_from(op, 1);
}

bool op_is_slice_extraction(const struct op *op)
{
    return is_fully_modelled(op) && op->def->buffer->subset == SUBSET_EXTRACT && op_is_tensor_view(op);
}

bool op_is_slice_insertion(const struct op *op)
{
    return op_is(op, &tensor_parallel_insert_slice_op) ||
           (is_fully_modelled(op) && op->def->buffer->subset == SUBSET_INSERT && has_one_tensor_result(op) &&
            type_is_tensor(op_get_operand(op, 0)->type) && !has_data_operand_from(op, 2));
}

bool job_may_contain_slice_insertion(const struct job *job)
{
    for (const struct op_def *const *model = job->op_models; model && *model; model++)
        if ((*model)->buffer && (*model)->buffer->subset == SUBSET_INSERT && job_may_contain_op(job, *model))
            return true;
    return job_may_contain_op(job, &tensor_insert_slice_op) ||
           job_may_contain_op(job, &tensor_parallel_insert_slice_op);
}

bool op_is_empty_tensor(const struct op *op)
{
    /* Only the operands of tensor.empty are known to be its dynamic sizes. Any other op would have to stay,
     * with its buffer, as the operand of a tensor.dim. */
    return op_is(op, &tensor_empty_op) ||
           (is_fully_modelled(op) && op->def->buffer->source == TENSOR_UNDEFINED &&
            !op->def->buffer->refine && has_one_tensor_result(op) &&
            type_has_static_shape(op->results[0]->type) && !has_data_operand_from(op, 0));
}

struct operand_behaviour operand_get_declared_behaviour(const struct operand *operand)
{
    const struct op_def *def = operand->op->def;
    if (!def->buffer || !def->buffer->operand_group_count || def->buffer->refine)
        return (struct operand_behaviour){};
    const struct value_group *group = operand_get_group(operand);
    return group && group - def->operands < def->buffer->operand_group_count
               ? def->buffer->operand_groups[group - def->operands]
               : (struct operand_behaviour){};
}
