/* Types, queries and builders of the tensor dialect. */
#include "core/dialects/tensor/tensor.h"
#include "core/dialects/utils/rules.h"

bool tensor_are_cast_compatible(const struct type *from, const struct type *to)
{
    return from->element == to->element && type_shapes_are_compatible(from, to);
}

static const struct type *get_type_with_shape(struct job *job, const struct type *tensor,
                                              const int64_t *shape, uint32_t rank)
{
    return type_intern(job, &(struct type){.kind = TYPE_TENSOR,
                                           .shape = shape,
                                           .rank = rank,
                                           .element = tensor->element,
                                           .encoding = tensor->encoding});
}

const struct type *tensor_infer_slice_type(struct job *job, const struct type *source,
                                           const struct slice *slice, const bool *dropped)
{
    int64_t *shape = fold_results_get_static_values(job, slice->sizes, slice->rank);
    return get_type_with_shape(job, source, shape, drop_dims(shape, slice->rank, dropped));
}

static const struct type *infer_collapsed_type(struct job *job, const struct type *source,
                                               const struct attr *groups)
{
    return get_type_with_shape(job, source, reshape_get_collapsed_shape(job, source, groups), groups->count);
}

struct fold_result *tensor_pad_get_low(struct job *job, const struct op *pad)
{
    return op_get_fold_results(job, pad, op_get_attr(pad, "static_low"), op_get_operand_group(pad, 1).first);
}

struct fold_result *tensor_pad_get_high(struct job *job, const struct op *pad)
{
    return op_get_fold_results(job, pad, op_get_attr(pad, "static_high"), op_get_operand_group(pad, 2).first);
}

struct value *tensor_pad_get_constant_value(const struct op *pad)
{
    struct value *value = op_get_operand(op_get_body(pad)->last, 0);
    return value_get_block(value) != op_get_body(pad) || value_get_constant(value) ? value : nullptr;
}

struct value *tensor_build_empty(struct builder *builder, const struct type *type, struct value *const *sizes)
{
    return build_simple_op(builder, &tensor_empty_op, sizes, type_count_dynamic_dims(type), type)->results[0];
}

struct value *tensor_build_dim(struct builder *builder, struct value *source, struct value *index)
{
    return build_simple_op(builder, &tensor_dim_op, VALUES(source, index), index->type)->results[0];
}

struct value *tensor_build_cast(struct builder *builder, struct value *source, const struct type *type)
{
    return source->type == type ? source
                                : build_simple_op(builder, &tensor_cast_op, &source, 1, type)->results[0];
}

struct value *tensor_build_extract_slice(struct builder *builder, struct value *source,
                                         const struct slice *slice, const struct type *type)
{
    struct slice valid = build_verifiable_slice(builder, slice, source->type);
    return build_slice_op(builder, &tensor_extract_slice_op, &source, 1, &valid, slice->rank,
                          type ? type : tensor_infer_slice_type(builder->job, source->type, slice, nullptr));
}

struct value *tensor_build_insert_slice(struct builder *builder, struct value *source, struct value *dest,
                                        const struct slice *slice)
{
    struct slice valid = build_verifiable_slice(builder, slice, dest->type);
    return build_slice_op(builder, &tensor_insert_slice_op, VALUES(source, dest), &valid, slice->rank,
                          dest->type);
}

struct value *tensor_build_expand_shape(struct builder *builder, struct value *source,
                                        const struct attr *groups, const struct fold_result *sizes,
                                        uint32_t rank)
{
    const int64_t *shape = reshape_get_expanded_shape(builder->job, source->type, groups, sizes, rank);
    return build_reshape_op(builder, &tensor_expand_shape_op, source, groups, sizes,
                            get_type_with_shape(builder->job, source->type, shape, rank));
}

struct value *tensor_build_collapse_shape(struct builder *builder, struct value *source,
                                          const struct attr *groups)
{
    return build_reshape_op(builder, &tensor_collapse_shape_op, source, groups, nullptr,
                            infer_collapsed_type(builder->job, source->type, groups));
}
