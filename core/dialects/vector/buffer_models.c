/* How the vector ops read, write and alias the buffers of their tensors. */
#include "core/dialects/vector/buffer_models.h"

#include "core/dialects/vector/vector.h"
#include "core/ir/buffer_model.h"

const struct buffer_model vector_transfer_read_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE}),
};

/* The index vector of a gather or scatter is lowered to offsets from one address, which ignore the strides
 * and may cross rows. So the buffer must be contiguous, although it may have any offset. */
static bool may_be_noncontiguous(struct job *job, const struct operand *, const struct type *buffer)
{
    struct strided_layout layout;
    if (!memref_get_strided_layout(job, buffer, &layout))
        return true;
    int64_t expected = 1;
    for (uint32_t d = buffer->rank; d-- > 0; expected = dynamic_mul(expected, buffer->shape[d])) {
        bool is_stride_used = d + 1 == buffer->rank || buffer->shape[d] != 1;
        if (is_stride_used && (expected == DYNAMIC || layout.strides[d] != expected))
            return true;
    }
    return false;
}

const struct buffer_model vector_gather_buffer = {
    BEHAVIOURS({.access = ACCESS_READ, .alias = ALIAS_NONE}),
    .rejects_layout = may_be_noncontiguous,
};

const struct buffer_model vector_scatter_buffer = {
    BEHAVIOURS({.access = ACCESS_READ_WRITE, .alias = ALIAS_EQUIVALENT}),
    .rejects_layout = may_be_noncontiguous,
};

/* How many elements the transfer spans along one dimension of its tensor. */
static int64_t get_transfer_extent(const struct transfer *transfer, uint32_t dim)
{
    for (uint32_t i = 0; i < transfer->permutation->result_count; i++) {
        const struct affine_expr *result = transfer->permutation->results[i];
        if (result->kind == AFFINE_DIM && result->value == dim)
            return transfer->vector->shape[i];
    }
    return 1;
}

static bool overwrites_whole_tensor(const struct op *op)
{
    struct transfer transfer = vector_get_transfer(op);
    const struct type *tensor = transfer.base->value->type;
    if (vector_transfer_is_masked(op) || !type_has_static_shape(tensor))
        return false;
    for (uint32_t d = 0; d < tensor->rank; d++)
        if (fold_result_get_constant(
                fold_result_from_value(op_get_operand(op, transfer.indices.first + d))) != 0 ||
            get_transfer_extent(&transfer, d) < tensor->shape[d])
            return false;
    return true;
}

static void refine_transfer_write(struct job *, const struct op *op, struct op_behaviour *behaviour)
{
    if (overwrites_whole_tensor(op))
        behaviour->operands[1].access = ACCESS_WRITE;
}

const struct buffer_model vector_transfer_write_buffer = {
    BEHAVIOURS([1] = {.access = ACCESS_READ_WRITE, .alias = ALIAS_EQUIVALENT}),
    .refine = refine_transfer_write,
};

const struct buffer_model vector_mask_buffer = {
    .closed_region = true,
};

const struct buffer_model vector_yield_buffer = {};
