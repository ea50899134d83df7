/* How the bufferization ops read, write and alias the buffers of their tensors. */
#include "core/dialects/bufferization/buffer_models.h"

#include "core/dialects/bufferization/bufferization.h"
#include "core/ir/buffer_model.h"

static void refine_alloc_tensor(struct job *, const struct op *op, struct op_behaviour *behaviour)
{
    behaviour->source = alloc_tensor_get_copy(op) ? TENSOR_NEW : TENSOR_UNDEFINED;
}

const struct buffer_model bufferization_alloc_tensor_buffer = {
    BEHAVIOURS([ALLOC_TENSOR_COPY] = {.access = ACCESS_READ, .alias = ALIAS_NONE}),
    .refine = refine_alloc_tensor,
};

const struct buffer_model bufferization_dealloc_tensor_buffer = {
    BEHAVIOURS({.access = ACCESS_NONE, .alias = ALIAS_NONE, .frees = true}),
};

const struct buffer_model bufferization_materialize_in_destination_buffer = {
    BEHAVIOURS(
        {.access = ACCESS_READ, .alias = ALIAS_NONE, .must_be_in_place = true, .elementwise = true},
        {.access = ACCESS_WRITE, .alias = ALIAS_EQUIVALENT, .must_be_in_place = true, .elementwise = true}),
    .subset = SUBSET_INSERT_WHOLE,
    .subset_source = 0,
    .subset_destination = 1,
};

static void refine_to_buffer(struct job *, const struct op *op, struct op_behaviour *behaviour)
{
    if (op_get_attr(op, "read_only"))
        behaviour->operands[0].access = ACCESS_READ;
}

const struct buffer_model bufferization_to_buffer_buffer = {
    BEHAVIOURS({.access = ACCESS_READ_WRITE, .alias = ALIAS_NONE}),
    .binding = BINDING_TO_BUFFER,
    .refine = refine_to_buffer,
};

static void refine_to_tensor(struct job *, const struct op *op, struct op_behaviour *behaviour)
{
    if (op_get_attr(op, "restrict"))
        behaviour->binding = BINDING_FROM_RESTRICT_BUFFER;
    if (op_get_attr(op, "writable"))
        behaviour->source = TENSOR_NEW;
}

const struct buffer_model bufferization_to_tensor_buffer = {
    .binding = BINDING_FROM_BUFFER,
    .refine = refine_to_tensor,
};
