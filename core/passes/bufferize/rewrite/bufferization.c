/* The rewrites of the ops that explicitly allocate, free or expose the buffer of a tensor. */
#include "core/passes/bufferize/rewrite/dialect_rewrites.h"

#include "core/dialects/bufferization/buffer_models.h"
#include "core/dialects/bufferization/bufferization.h"
#include "core/dialects/utils/shapes.h"
#include "core/passes/bufferize/rewrite/buffers.h"

static const struct type *infer_alloc_tensor_type(struct bufferizer *bufferizer, const struct value *result)
{
    const struct attr *space = op_get_attr(result->op, "memory_space");
    const struct operand *copy = alloc_tensor_get_copy(result->op);
    if (!space && !copy)
        return get_new_buffer_type(bufferizer, result);
    return type_convert_to_memref(bufferizer->job, result->type, nullptr,
                                  space ? space : bufferizer_get_operand_type(bufferizer, copy)->space);
}

static bool rewrite_alloc_tensor(struct bufferizer *bufferizer, struct op *op)
{
    const struct operand *copy = alloc_tensor_get_copy(op);
    if (!copy)
        return bufferize_uninitialized(bufferizer, op, op_get_operand_group(op, ALLOC_TENSOR_SIZES).count);
    if (!op->results[0]->first_use) {
        op_erase(op);
        return true;
    }
    const struct cause *cause = bufferizer_create_cause(bufferizer, CAUSE_EXPLICIT, op);
    return bufferizer_replace_op(bufferizer, op,
                                 buffer_duplicate(bufferizer, copy->value, op->results[0]->type, cause));
}

/* ---- dealloc_tensor */

static bool rewrite_dealloc_tensor(struct bufferizer *bufferizer, struct op *op)
{
    buffer_free(bufferizer, op_get_operand(op, 0));
    op_erase(op);
    return true;
}

/* ---- materialize_in_destination */

static bool rewrite_materialize(struct bufferizer *bufferizer, struct op *op)
{
    struct value *destination = op_get_operand(op, 1);
    buffer_copy(bufferizer, op_get_operand(op, 0), destination,
                bufferizer_create_cause(bufferizer, CAUSE_EXPLICIT, op));
    if (op->result_count)
        bufferizer_replace(bufferizer, op->results[0], destination);
    op_erase(op);
    return true;
}

static bool rewrite_to_buffer(struct bufferizer *bufferizer, struct op *op)
{
    struct value *tensor = bufferizer->original_operands[0];
    const struct op *producer = op_get_operand(op, 0)->op;
    if (op_is(producer, &bufferization_to_buffer_op) && op_get_operand(producer, 0) == tensor) {
        /* The operand stays a tensor, so this op remains as the conversion to a buffer. */
        operand_set(&op->operands[0], tensor);
        return true;
    }
    if (!buffer_convert_operand(bufferizer, &op->operands[0], op->results[0]->type, true))
        return false;
    value_inherit_name(op_get_operand(op, 0), op->results[0]);
    op_replace(op, (struct value *[]){op_get_operand(op, 0)});
    return true;
}

static const struct type *infer_to_tensor_type(struct bufferizer *bufferizer, const struct value *result)
{
    const struct value *buffer = op_get_operand(result->op, 0);
    /* The operand of a to_tensor that this pass inserted is not a buffer yet. */
    return type_is_tensor(buffer->type) ? bufferizer->tensors[buffer->id].type : buffer->type;
}

static bool rewrite_to_tensor(struct bufferizer *bufferizer, struct op *op)
{
    bufferizer_replace(bufferizer, op->results[0], op_get_operand(op, 0));
    bufferizer_erase_if_unused(bufferizer, op);
    return true;
}

const struct op_rewrite bufferization_rewrites[] = {
    {&bufferization_alloc_tensor_buffer, .rewrite = rewrite_alloc_tensor,
     .get_result_type = infer_alloc_tensor_type},
    {&bufferization_dealloc_tensor_buffer, .rewrite = rewrite_dealloc_tensor},
    {&bufferization_materialize_in_destination_buffer, .rewrite = rewrite_materialize},
    {&bufferization_to_buffer_buffer, .rewrite = rewrite_to_buffer},
    {&bufferization_to_tensor_buffer, .rewrite = rewrite_to_tensor, .get_result_type = infer_to_tensor_type},
    {},
};
