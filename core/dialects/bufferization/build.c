#include "core/dialects/bufferization/bufferization.h"

struct value *build_to_tensor(struct builder *builder, struct value *buffer, const struct type *type)
{
    return build_simple_op(builder, &bufferization_to_tensor_op, &buffer, 1, type)->results[0];
}

struct value *build_to_buffer(struct builder *builder, struct value *tensor, const struct type *type,
                              bool read_only)
{
    struct op *op = build_simple_op(builder, &bufferization_to_buffer_op, &tensor, 1, type);
    if (read_only)
        op_set_attr(builder->job, op, "read_only", attr_get_unit(builder->job));
    return op->results[0];
}

struct value *build_bufferization_clone(struct builder *builder, struct value *buffer)
{
    return build_simple_op(builder, &bufferization_clone_op, &buffer, 1, buffer->type)->results[0];
}

struct op *build_bufferization_dealloc(struct builder *builder, struct value *const *memrefs,
                                       struct value *const *conditions, uint32_t count,
                                       struct value *const *retained, uint32_t retained_count)
{
    struct job *job = builder->job;
    struct op *op = build_simple_op(builder, &bufferization_dealloc_op, memrefs, count, nullptr);
    op_append_operands(job, op, conditions, count);
    op_append_operands(job, op, retained, retained_count);
    op_set_attr(job, op, OPERAND_SEGMENT_SIZES,
                make_segment_sizes_attr(job, INTS(count, count, retained_count)).value);
    for (uint32_t i = 0; i < retained_count; i++)
        op_add_result(job, op, type_get_bool(job));
    return op;
}

struct value *bufferization_build_destination_tensor(struct builder *builder, struct op *materialization)
{
    struct job *job = builder->job;
    struct value *destination = op_get_operand(materialization, 1);
    /* At most one op may have `restrict` for the same buffer. */
    struct value *tensor =
        build_to_tensor(builder, destination, type_convert_to_tensor(job, destination->type));
    op_set_attr(job, materialization, "restrict", nullptr);
    op_set_attr(job, tensor->op, "restrict", attr_get_unit(job));
    op_set_attr(job, tensor->op, "writable", attr_get_unit(job));
    return tensor;
}
