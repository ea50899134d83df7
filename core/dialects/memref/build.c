/* Builders of the memref dialect. */
#include "core/dialects/memref/memref.h"
#include "core/dialects/utils/rules.h"

static const struct attr *get_alignment_attr(struct job *job, int64_t alignment)
{
    return alignment ? attr_get_i64(job, alignment) : nullptr;
}

static struct value *build_allocation(struct builder *builder, const struct op_def *def,
                                      const struct type *type, struct value *const *sizes, int64_t alignment)
{
    uint32_t count = type_count_dynamic_dims(type);
    struct named_attr attrs[] = {make_named_attr("alignment", get_alignment_attr(builder->job, alignment)),
                                 make_segment_sizes_attr(builder->job, INTS(count, 0))};
    return build_single_result_op(builder, def, sizes, count, attrs, COUNT_OF(attrs), type);
}

/* An op whose operands are two lists, one after the other. */
static struct op *build_with_operand_lists(struct builder *builder, const struct op_def *def,
                                           struct value *const *first, uint32_t first_count,
                                           struct value *const *rest, uint32_t rest_count,
                                           const struct type *type)
{
    struct value **operands = ARENA_ARRAY(&builder->job->scratch, struct value *, first_count + rest_count);
    for (uint32_t i = 0; i < first_count + rest_count; i++)
        operands[i] = i < first_count ? first[i] : rest[i - first_count];
    return build_simple_op(builder, def, operands, first_count + rest_count, type);
}

struct value *memref_build_alloc(struct builder *builder, const struct type *type, struct value *const *sizes,
                                 int64_t alignment)
{
    return build_allocation(builder, &memref_alloc_op, type, sizes, alignment);
}

struct value *memref_build_alloca(struct builder *builder, const struct type *type,
                                  struct value *const *sizes, int64_t alignment)
{
    return build_allocation(builder, &memref_alloca_op, type, sizes, alignment);
}

struct op *memref_build_dealloc(struct builder *builder, struct value *buffer)
{
    return build_simple_op(builder, &memref_dealloc_op, &buffer, 1, nullptr);
}

struct op *memref_build_copy(struct builder *builder, struct value *source, struct value *target)
{
    return build_simple_op(builder, &memref_copy_op, VALUES(source, target), nullptr);
}

struct value *memref_build_cast(struct builder *builder, struct value *source, const struct type *type)
{
    return source->type == type ? source
                                : build_simple_op(builder, &memref_cast_op, &source, 1, type)->results[0];
}

struct value *memref_build_subview(struct builder *builder, struct value *source, const struct slice *slice,
                                   const struct type *type)
{
    struct slice valid = type ? *slice : build_verifiable_slice(builder, slice, source->type);
    return build_slice_op(builder, &memref_subview_op, &source, 1, &valid, slice->rank,
                          type ? type
                               : memref_infer_subview_type(builder->job, source->type, &valid, nullptr));
}

struct value *memref_build_view(struct builder *builder, struct value *source, struct value *byte_shift,
                                const struct type *type, struct value *const *sizes)
{
    return build_with_operand_lists(builder, &memref_view_op, VALUES(source, byte_shift), sizes,
                                    type_count_dynamic_dims(type), type)
        ->results[0];
}

struct value *memref_build_reinterpret_cast(struct builder *builder, struct value *source,
                                            const struct type *type, struct fold_result offset,
                                            const struct fold_result *sizes,
                                            const struct fold_result *strides)
{
    struct slice slice = {type->rank, &offset, (struct fold_result *)sizes, (struct fold_result *)strides};
    return build_slice_op(builder, &memref_reinterpret_cast_op, &source, 1, &slice, 1, type);
}

struct value *memref_build_reshape(struct builder *builder, struct value *source, struct value *shape,
                                   const struct type *type)
{
    return build_simple_op(builder, &memref_reshape_op, VALUES(source, shape), type)->results[0];
}

struct value *memref_build_dim(struct builder *builder, struct value *source, struct value *index)
{
    return build_simple_op(builder, &memref_dim_op, VALUES(source, index), index->type)->results[0];
}

struct value *memref_build_load(struct builder *builder, struct value *buffer, struct value *const *indices)
{
    const struct type *type = buffer->type;
    return build_with_operand_lists(builder, &memref_load_op, &buffer, 1, indices, type->rank, type->element)
        ->results[0];
}

struct op *memref_build_store(struct builder *builder, struct value *value, struct value *buffer,
                              struct value *const *indices)
{
    return build_with_operand_lists(builder, &memref_store_op, VALUES(value, buffer), indices,
                                    buffer->type->rank, nullptr);
}

struct op *memref_build_global(struct builder *builder, const struct memref_global *global)
{
    struct job *job = builder->job;
    struct named_attr attrs[] = {
        make_named_attr("alignment", get_alignment_attr(job, global->alignment)),
        make_named_attr("constant", global->constant ? attr_get_unit(job) : nullptr),
        make_named_attr("initial_value", global->initial_value),
        make_named_attr("sym_name", attr_get_string(job, global->name)),
        make_named_attr("sym_visibility", global->visibility),
        make_named_attr("type", attr_get_type_attr(job, global->type)),
    };
    return build_op(
        builder, &(struct op_spec){.def = &memref_global_op, .attrs = attrs, .attr_count = COUNT_OF(attrs)});
}

struct value *memref_build_get_global(struct builder *builder, struct str name, const struct type *type)
{
    struct op *op = build_simple_op(builder, &memref_get_global_op, nullptr, 0, type);
    op_set_attr(builder->job, op, "name", attr_get_symbol_ref(builder->job, name));
    return op->results[0];
}

struct op *memref_build_extract_strided_metadata(struct builder *builder, struct value *source)
{
    struct job *job = builder->job;
    const struct type *type = source->type;
    struct op *op = build_simple_op(builder, &memref_extract_strided_metadata_op, &source, 1,
                                    type_get_memref(job, nullptr, 0, type->element, nullptr, type->space));
    for (uint32_t i = 0; i < 1 + 2 * type->rank; i++)
        op_add_result(job, op, type_get_index(job));
    return op;
}

struct value *memref_build_extract_aligned_pointer_as_index(struct builder *builder, struct value *source)
{
    return build_simple_op(builder, &memref_extract_aligned_pointer_as_index_op, &source, 1,
                           type_get_index(builder->job))
        ->results[0];
}
