/* How the tensor ops read, write and alias the buffers of their tensors. */
#include "core/dialects/tensor/buffer_models.h"

#include "core/dialects/memref/memref.h"
#include "core/ir/buffer_model.h"

const struct buffer_model tensor_dim_buffer = {
    BEHAVIOURS({.access = ACCESS_NONE, .alias = ALIAS_NONE}),
};

const struct buffer_model tensor_rank_buffer = {
    BEHAVIOURS({.access = ACCESS_NONE, .alias = ALIAS_NONE}),
};

const struct buffer_model tensor_extract_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE}),
};

const struct buffer_model tensor_insert_buffer = {
    BEHAVIOURS([1] = {.access = ACCESS_READ_WRITE, .alias = ALIAS_EQUIVALENT}),
};

const struct buffer_model tensor_cast_buffer = {
    BEHAVIOURS({.access = ACCESS_NONE, .alias = ALIAS_EQUIVALENT}),
    .rejects_layout = layout_lacks_strides,
};

static bool may_not_collapse(struct job *job, const struct operand *operand, const struct type *buffer)
{
    return layout_lacks_strides(job, operand, buffer) ||
           !memref_collapse_is_guaranteed(job, buffer, op_get_attr(operand->op, "reassociation"));
}

/* The op reads its source, because a non-contiguous buffer must be copied. */
const struct buffer_model tensor_collapse_shape_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_RESHAPE}),
    .rejects_layout = may_not_collapse,
};

const struct buffer_model tensor_expand_shape_buffer = {
    BEHAVIOURS({.access = ACCESS_NONE, .alias = ALIAS_RESHAPE}),
    .rejects_layout = layout_lacks_strides,
};

/* The layout of an unranked buffer is unknown, unless the buffer is the result of a memref.cast. */
static bool may_not_reshape(struct job *, const struct operand *operand, const struct type *buffer)
{
    if (operand_get_index(operand) != 0)
        return false;
    const struct op *defining_op = operand->value->op;
    if (buffer->unranked && op_is(defining_op, &memref_cast_op))
        return op_get_operand(defining_op, 0)->type->layout != nullptr;
    return !op_is(defining_op, &memref_reshape_op);
}

const struct buffer_model tensor_reshape_buffer = {
    BEHAVIOURS({.access = ACCESS_NONE, .alias = ALIAS_RESHAPE}, {.access = ACCESS_READ, .alias = ALIAS_NONE}),
    .rejects_layout = may_not_reshape,
};

const struct buffer_model tensor_extract_slice_buffer = {
    BEHAVIOURS({.access = ACCESS_NONE, .alias = ALIAS_VIEW}),
    .subset = SUBSET_EXTRACT,
    .rejects_layout = layout_lacks_strides,
};

static void refine_insert_slice(struct job *job, const struct op *op, struct op_behaviour *behaviour)
{
    const struct type *whole = op_get_operand(op, 1)->type;
    if (!type_has_static_shape(whole))
        return;
    /* Rejects most slices without decoding their offsets and strides. */
    const struct attr *static_sizes = op_get_attr(op, "static_sizes");
    for (uint32_t d = 0; d < static_sizes->count; d++)
        if (static_sizes->ints[d] != DYNAMIC && static_sizes->ints[d] != whole->shape[d])
            return;
    struct slice slice = op_get_slice(job, op);
    for (uint32_t d = 0; d < slice.rank; d++)
        if (fold_result_get_constant(slice.sizes[d]) != whole->shape[d] ||
            fold_result_get_constant(slice.offsets[d]) != 0 ||
            fold_result_get_constant(slice.strides[d]) != 1)
            return;
    behaviour->operands[1].access = ACCESS_WRITE;
}

static bool destination_lacks_strides(struct job *job, const struct operand *operand,
                                      const struct type *buffer)
{
    return operand_get_index(operand) == 1 && layout_lacks_strides(job, operand, buffer);
}

const struct buffer_model tensor_insert_slice_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE},
               {.access = ACCESS_READ_WRITE, .alias = ALIAS_EQUIVALENT}),
    .refine = refine_insert_slice,
    .subset = SUBSET_INSERT,
    .subset_source = 0,
    .subset_destination = 1,
    .rejects_layout = destination_lacks_strides,
};

const struct buffer_model tensor_parallel_insert_slice_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE},
               {.access = ACCESS_READ_WRITE, .alias = ALIAS_NONE}),
    .subset = SUBSET_INSERT,
    .subset_source = 0,
    .subset_destination = 1,
};

const struct buffer_model tensor_empty_buffer = {
    .source = TENSOR_UNDEFINED,
};

const struct buffer_model tensor_from_elements_buffer = {
    .source = TENSOR_NEW,
};

const struct buffer_model tensor_splat_buffer = {
    .source = TENSOR_NEW,
};

const struct buffer_model tensor_generate_buffer = {
    .source = TENSOR_NEW,
};

const struct buffer_model tensor_pad_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE}),
    .source = TENSOR_NEW,
};

const struct buffer_model tensor_concat_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE}),
    .source = TENSOR_NEW,
};
