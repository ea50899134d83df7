/* expand-strided-metadata: replaces subview, expand_shape and collapse_shape, which finalize-memref-to-llvm
 * does not lower, by a reinterpret_cast with an explicit offset, sizes and strides. The index arithmetic is
 * in arith, so the result needs no further lower-affine. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/memref.h"
#include "core/passes/memory/memory_passes.h"

/* The descriptor of a strided memref. The arrays are in the scratch arena. */
struct metadata {
    struct value *buffer; /* any memref with the same base pointer */
    struct fold_result offset;
    struct fold_result *sizes, *strides;
};

static struct metadata allocate_metadata(struct job *job, struct value *buffer, struct fold_result offset,
                                         uint32_t rank)
{
    return (struct metadata){buffer, offset, ARENA_ARRAY(&job->scratch, struct fold_result, rank),
                             ARENA_ARRAY(&job->scratch, struct fold_result, rank)};
}

static struct fold_result prefer_static(int64_t constant, struct fold_result computed)
{
    return constant == DYNAMIC ? computed : fold_result_from_constant(constant);
}

/* Replaces each entry of `metadata` that is static in `type` by that constant. */
static void apply_static_entries(struct job *job, struct metadata *metadata, const struct type *type)
{
    struct strided_layout layout;
    if (!memref_get_strided_layout(job, type, &layout))
        return;
    metadata->offset = prefer_static(layout.offset, metadata->offset);
    for (uint32_t i = 0; i < type->rank; i++) {
        metadata->sizes[i] = prefer_static(type->shape[i], metadata->sizes[i]);
        metadata->strides[i] = prefer_static(layout.strides[i], metadata->strides[i]);
    }
}

static struct fold_result build_product(struct builder *builder, struct fold_result left,
                                        struct fold_result right)
{
    return build_folded_index_binary(builder, &arith_muli_op, left, right);
}

/* The metadata of `value`, from its defining op if that states it. Otherwise `buffer` is null. */
static struct metadata resolve_metadata(struct builder *builder, struct value *value)
{
    struct job *job = builder->job;
    const struct op *op = value->op;
    const struct type *type = value->type;
    struct metadata metadata = {};
    if (op_is(op, &memref_reinterpret_cast_op) && !op_get_operand(op, 0)->type->unranked) {
        struct slice slice = op_get_slice(job, op);
        metadata = (struct metadata){op_get_operand(op, 0), slice.offsets[0], slice.sizes, slice.strides};
    } else if ((op_is(op, &memref_alloc_op) || op_is(op, &memref_alloca_op) ||
                op_is(op, &memref_get_global_op)) &&
               !type->layout) {
        metadata = allocate_metadata(job, value, fold_result_from_constant(0), type->rank);
        metadata.sizes = op_get_result_sizes(job, op, 0);
        for (uint32_t i = type->rank; i-- > 0;)
            metadata.strides[i] =
                i + 1 == type->rank ? fold_result_from_constant(1)
                                    : build_product(builder, metadata.strides[i + 1], metadata.sizes[i + 1]);
    }
    return metadata;
}

static struct metadata build_metadata(struct builder *builder, struct value *value)
{
    struct value *source = value;
    if (op_is(value->op, &memref_cast_op)) {
        struct strided_layout layout;
        if (memref_get_strided_layout(builder->job, op_get_operand(value->op, 0)->type, &layout))
            source = op_get_operand(value->op, 0);
    }
    struct metadata metadata = resolve_metadata(builder, source);
    if (!metadata.buffer) {
        uint32_t rank = source->type->rank;
        struct value **results = memref_build_extract_strided_metadata(builder, source)->results;
        metadata = allocate_metadata(builder->job, results[0], fold_result_from_value(results[1]), rank);
        for (uint32_t i = 0; i < rank; i++) {
            metadata.sizes[i] = fold_result_from_value(results[2 + i]);
            metadata.strides[i] = fold_result_from_value(results[2 + rank + i]);
        }
    }
    apply_static_entries(builder->job, &metadata, source->type);
    apply_static_entries(builder->job, &metadata, value->type);
    return metadata;
}

/* Each of these three fills `result`, whose offset starts as that of `source`. */

static void compute_subview(struct builder *builder, const struct op *op, const struct metadata *source,
                            struct metadata *result)
{
    struct slice slice = op_get_slice(builder->job, op);
    const bool *dropped = slice_get_dropped_dims(builder->job, op);
    for (uint32_t i = 0, kept_count = 0; i < slice.rank; i++) {
        result->offset =
            build_folded_index_binary(builder, &arith_addi_op, result->offset,
                                      build_product(builder, slice.offsets[i], source->strides[i]));
        if (dropped[i])
            continue;
        result->sizes[kept_count] = slice.sizes[i];
        result->strides[kept_count++] = build_product(builder, slice.strides[i], source->strides[i]);
    }
}

static void compute_expansion(struct builder *builder, const struct op *op, const struct metadata *source,
                              struct metadata *result)
{
    const struct attr *groups = op_get_attr(op, "reassociation");
    result->sizes = expand_shape_get_sizes(builder->job, op);
    for (uint32_t i = 0; i < op->results[0]->type->rank; i++)
        result->strides[i] = fold_result_from_constant(1); /* for a source of rank 0, which has no groups */
    for (uint32_t i = 0; i < groups->count; i++) {
        struct range group = reshape_get_group(groups, i);
        uint32_t dim = group.first + group.count - 1;
        for (result->strides[dim] = source->strides[i]; dim > group.first; dim--)
            result->strides[dim - 1] = build_product(builder, result->strides[dim], result->sizes[dim]);
    }
}

/* The stride of the innermost dimension of `group` whose size is not 1. The stride of a dimension of size 1
 * is arbitrary, so a dynamic size is tested at run time. */
static struct fold_result build_collapsed_stride(struct builder *builder, const struct metadata *source,
                                                 struct range group)
{
    struct fold_result stride = source->strides[group.first];
    for (uint32_t dim = group.first + 1; dim < group.first + group.count; dim++) {
        int64_t size = fold_result_get_constant(source->sizes[dim]);
        if (size == DYNAMIC) {
            struct value *is_unit =
                build_cmpi(builder, CMP_EQ, source->sizes[dim].value, build_index_constant(builder, 1));
            struct value *outer_stride = build_index_value(builder, stride);
            stride = fold_result_from_value(build_select(builder, is_unit, outer_stride,
                                                         build_index_value(builder, source->strides[dim])));
        } else if (size != 1) {
            stride = source->strides[dim];
        }
    }
    return stride;
}

static void compute_collapse(struct builder *builder, const struct op *op, const struct metadata *source,
                             struct metadata *result)
{
    const struct attr *groups = op_get_attr(op, "reassociation");
    for (uint32_t i = 0; i < groups->count; i++) {
        struct range group = reshape_get_group(groups, i);
        result->sizes[i] = source->sizes[group.first];
        for (uint32_t dim = group.first + 1; dim < group.first + group.count; dim++)
            result->sizes[i] = build_product(builder, result->sizes[i], source->sizes[dim]);
        result->strides[i] = build_collapsed_stride(builder, source, group);
    }
}

/* The operand of reinterpret_cast for an entry that is `type_entry` in its result type. */
static struct fold_result build_cast_entry(struct builder *builder, int64_t type_entry,
                                           struct fold_result computed)
{
    return type_entry == DYNAMIC ? fold_result_from_value(build_index_value(builder, computed))
                                 : fold_result_from_constant(type_entry);
}

static void expand_view(struct builder *builder, struct op *op)
{
    const struct type *type = op->results[0]->type;
    struct strided_layout layout, source_layout;
    if (!memref_get_strided_layout(builder->job, type, &layout) ||
        !memref_get_strided_layout(builder->job, op_get_operand(op, 0)->type, &source_layout))
        return;
    struct metadata source = build_metadata(builder, op_get_operand(op, 0));
    struct metadata result = allocate_metadata(builder->job, source.buffer, source.offset, type->rank);
    if (op_is(op, &memref_subview_op))
        compute_subview(builder, op, &source, &result);
    else if (op_is(op, &memref_expand_shape_op))
        compute_expansion(builder, op, &source, &result);
    else
        compute_collapse(builder, op, &source, &result);
    for (uint32_t i = 0; i < type->rank; i++) {
        result.sizes[i] = build_cast_entry(builder, type->shape[i], result.sizes[i]);
        result.strides[i] = build_cast_entry(builder, layout.strides[i], result.strides[i]);
    }
    struct value *cast = memref_build_reinterpret_cast(
        builder, result.buffer, type, build_cast_entry(builder, layout.offset, result.offset), result.sizes,
        result.strides);
    value_inherit_name(cast, op->results[0]);
    op_replace(op, &cast);
}

static void replace_index(struct builder *builder, struct value *old, struct fold_result replacement)
{
    if (old->first_use)
        value_replace_uses(old, build_index_value(builder, replacement));
}

/* Replaces the index results of an extract_strided_metadata by the values that define them. */
static void forward_metadata(struct builder *builder, struct op *op)
{
    uint32_t rank = op_get_operand(op, 0)->type->rank;
    struct metadata metadata = build_metadata(builder, op_get_operand(op, 0));
    replace_index(builder, op->results[1], metadata.offset);
    for (uint32_t i = 0; i < rank; i++) {
        replace_index(builder, op->results[2 + i], metadata.sizes[i]);
        replace_index(builder, op->results[2 + rank + i], metadata.strides[i]);
    }
    if (metadata.buffer->type == op->results[0]->type)
        value_replace_uses(op->results[0], metadata.buffer);
}

static bool is_metadata_computation(const struct op *op)
{
    static const struct op_def *const defs[] = {
        &memref_extract_strided_metadata_op,
        &memref_reinterpret_cast_op,
        &memref_cast_op,
        &arith_constant_op,
        &arith_addi_op,
        &arith_muli_op,
        &arith_cmpi_op,
        &arith_select_op,
    };
    for (size_t i = 0; i < COUNT_OF(defs); i++)
        if (op->def == defs[i])
            return true;
    return false;
}

static bool run_expand_strided_metadata(struct job *job, struct op *root, const void *)
{
    op_vec ops = op_collect_pre_order(job, root);
    for (uint32_t i = 0; i < ops.count; i++) {
        job_poll(job);
        struct op *op = ops.items[i];
        struct builder builder = builder_create_before(job, op);
        if (op_is(op, &memref_subview_op) || op_is(op, &memref_expand_shape_op) ||
            op_is(op, &memref_collapse_shape_op))
            expand_view(&builder, op);
        else if (op_is(op, &memref_extract_strided_metadata_op))
            forward_metadata(&builder, op);
    }
    ops = op_collect_pre_order(job, root);
    for (uint32_t i = ops.count; i-- > 0;) {
        job_poll(job);
        if (is_metadata_computation(ops.items[i]) && !op_has_used_result(ops.items[i]))
            op_erase(ops.items[i]);
    }
    return true;
}

const struct pass_def expand_strided_metadata_pass = {
    .name = "expand-strided-metadata",
    .summary = "Replace subviews and reshapes of memrefs by reinterpret_cast and index arithmetic",
    .run = run_expand_strided_metadata,
};
