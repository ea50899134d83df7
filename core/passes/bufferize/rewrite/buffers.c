#include "core/passes/bufferize/rewrite/buffers.h"

#include "core/dialects/arith/arith.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/memref/memref.h"
#include "core/dialects/scf/scf.h"
#include "core/ir/region_branch.h"
#include "core/text/text.h"

struct value *buffer_allocate(struct bufferizer *bufferizer, const struct type *type,
                              struct value *const *sizes, const struct cause *cause)
{
    assert(type_is_memref(type) && !type->unranked);
    const struct buffer_settings *settings = &bufferizer->settings;
    struct builder builder = bufferizer->builder;
    builder.cause = cause;
    uint32_t size_count = type_count_dynamic_dims(type);
    const struct op *prototype = bufferizer->last_allocation;
    struct op_spec spec = {
        .def = settings->alloc_op,
        .operands = sizes,
        .operand_count = size_count,
        .result_types = &type,
        .result_count = 1,
    };
    struct value *buffer;
    if (prototype && prototype->operand_count == size_count) {
        spec.attrs = prototype->attrs;
        spec.attr_count = prototype->attr_count;
        buffer = build_op(&builder, &spec)->results[0];
    } else if (spec.def == &memref_alloc_op) {
        buffer = memref_build_alloc(&builder, type, sizes, settings->alignment);
    } else if (spec.def == &memref_alloca_op) {
        buffer = memref_build_alloca(&builder, type, sizes, settings->alignment);
    } else {
        buffer = build_op(&builder, &spec)->results[0];
    }
    bufferizer->last_allocation = buffer->op;
    return buffer;
}

static struct value *allocate_flat(struct bufferizer *bufferizer, const struct type *prototype,
                                   struct fold_result count, const struct cause *cause)
{
    if (!count.value && count.constant < 0) /* it overflowed, so it is not a valid static size */
        count = fold_result_from_value(build_index_value(&bufferizer->builder, count));
    int64_t size = count.value ? DYNAMIC : count.constant;
    const struct type *type =
        type_get_memref(bufferizer->job, &size, 1, prototype->element, nullptr, prototype->space);
    return buffer_allocate(bufferizer, type, &count.value, cause);
}

/* Only contiguous buffers can be allocated, so this returns a view of a flat buffer that covers the offset
 * and the strides of `layout`. Each dynamic stride is set to the total extent of the dimensions assigned
 * before it. */
static struct value *allocate_strided(struct bufferizer *bufferizer, struct value *source,
                                      const struct type *type, const struct strided_layout *layout,
                                      const struct cause *cause)
{
    struct builder *builder = &bufferizer->builder;
    struct fold_result *sizes = shaped_build_sizes(builder, source);
    struct fold_result *strides = ARENA_ARRAY(&builder->job->scratch, struct fold_result, type->rank);
    struct fold_result total_extent = fold_result_from_constant(1), below = fold_result_from_constant(0);
    for (uint32_t d = 0; d < type->rank; d++) {
        int64_t stride = layout->strides[d];
        if (stride == DYNAMIC)
            continue;
        strides[d] = fold_result_from_constant(stride);
        struct fold_result extent = build_folded_index_binary(
            builder, &arith_muli_op, sizes[d], fold_result_from_constant(stride < 0 ? -stride : stride));
        total_extent = build_folded_index_binary(builder, &arith_addi_op, total_extent, extent);
        if (stride < 0)
            below = build_folded_index_binary(builder, &arith_addi_op, below, extent);
    }
    for (uint32_t d = type->rank; d-- > 0;) {
        if (layout->strides[d] == DYNAMIC) {
            strides[d] = fold_result_from_value(build_index_value(builder, total_extent));
            total_extent = build_folded_index_binary(builder, &arith_muli_op, total_extent, sizes[d]);
        }
        if (type->shape[d] != DYNAMIC)
            sizes[d] = fold_result_from_constant(type->shape[d]);
        else
            sizes[d] = fold_result_from_value(build_index_value(builder, sizes[d]));
    }
    struct fold_result offset = fold_result_from_constant(layout->offset);
    if (layout->offset == DYNAMIC)
        offset = fold_result_from_value(build_index_value(builder, below));
    else if (layout->offset > 0)
        total_extent = build_folded_index_binary(builder, &arith_addi_op, total_extent, offset);
    struct value *flat = allocate_flat(bufferizer, type, total_extent, cause);
    return memref_build_reinterpret_cast(builder, flat, type, offset, sizes, strides);
}

/* Builds a loop that stores the sizes of `source` in a shape buffer, and reshapes a flat allocation to that
 * shape. */
static struct value *allocate_unranked(struct bufferizer *bufferizer, struct value *source,
                                       const struct type *type, const struct cause *cause)
{
    struct builder *builder = &bufferizer->builder;
    struct job *job = builder->job;
    const struct type *index = type_get_index(job);
    struct value *rank = build_simple_op(builder, &memref_rank_op, &source, 1, index)->results[0];
    struct builder cause_builder = *builder;
    cause_builder.cause = cause;
    struct value *shape = memref_build_alloc(
        &cause_builder, type_get_memref(job, INTS(DYNAMIC), index, nullptr, nullptr), &rank, 0);
    struct value *zero = build_index_constant(builder, 0), *one = build_index_constant(builder, 1);
    struct op *loop = build_scf_for(builder, zero, rank, one, &one, 1);

    struct builder body = builder_create_at_end(builder, op_get_body(loop));
    struct value *dim = op_get_body(loop)->arguments[0];
    struct value *size = memref_build_dim(&body, source, dim);
    memref_build_store(&body, size, shape, &dim);
    struct value *count = build_muli(&body, loop_get_tied_iter_arg(loop, 0), size);
    build_scf_yield(&body, &count, 1);

    struct value *flat = allocate_flat(bufferizer, type, fold_result_from_value(loop->results[0]), cause);
    return memref_build_reshape(builder, flat, shape, type);
}

struct value *buffer_allocate_like(struct bufferizer *bufferizer, struct value *source,
                                   const struct type *type, const struct cause *cause)
{
    if (type->unranked)
        return allocate_unranked(bufferizer, source, type, cause);
    struct job *job = bufferizer->job;
    const struct type *allocated = type;
    struct strided_layout layout;
    if (type->layout && memref_get_strided_layout(job, type, &layout)) {
        allocated = type_replace_layout(job, type, nullptr);
        if (!memref_cast_keeps_layout(job, allocated, type))
            return allocate_strided(bufferizer, source, type, &layout, cause);
    }
    /* `type` may have more or fewer dynamic sizes than `source`. */
    value_vec sizes = {};
    for (uint32_t d = 0; d < type->rank; d++) {
        if (type->shape[d] != DYNAMIC)
            continue;
        struct value *size =
            build_index_value(&bufferizer->builder, shaped_build_size(&bufferizer->builder, source, d));
        VEC_PUSH(&job->scratch, &sizes, size);
    }
    return memref_build_cast(&bufferizer->builder, buffer_allocate(bufferizer, allocated, sizes.items, cause),
                             type);
}

void buffer_copy(struct bufferizer *bufferizer, struct value *source, struct value *target,
                 const struct cause *cause)
{
    struct builder builder = bufferizer->builder;
    builder.cause = cause;
    const struct op_def *copy_op = bufferizer->settings.copy_op;
    if (copy_op != &linalg_copy_op)
        build_simple_op(&builder, copy_op, VALUES(source, target), nullptr);
    else if (source->type->unranked || target->type->unranked)
        memref_build_copy(&builder, source, target);
    else
        linalg_build_copy(&builder, source, target);
}

struct value *buffer_duplicate(struct bufferizer *bufferizer, struct value *source, const struct type *type,
                               const struct cause *cause)
{
    struct value *copy = buffer_allocate_like(bufferizer, source, type, cause);
    buffer_copy(bufferizer, source, copy, cause);
    return copy;
}

void buffer_free(struct bufferizer *bufferizer, struct value *buffer)
{
    if (bufferizer->settings.free_op)
        build_simple_op(&bufferizer->builder, bufferizer->settings.free_op, &buffer, 1, nullptr);
}

static bool layout_has_unbound_symbols(struct job *job, const struct type *type)
{
    struct strided_layout strides;
    return type->layout && type->layout->kind == ATTR_AFFINE_MAP && type->layout->map->symbol_count &&
           !memref_get_strided_layout(job, type, &strides);
}

bool buffer_convert_operand(struct bufferizer *bufferizer, struct operand *operand, const struct type *type,
                            bool needs_contents)
{
    struct value *buffer = operand->value;
    if (buffer->type == type)
        return true;
    if (memref_cast_keeps_layout(bufferizer->job, buffer->type, type)) {
        operand_set(operand, memref_build_cast(&bufferizer->builder, buffer, type));
        return true;
    }
    if (layout_has_unbound_symbols(bufferizer->job, type))
        return bufferize_error(bufferizer->job, operand->op,
                               "operand #%u needs a copy of type '%s', whose layout has unbound symbols; "
                               "expected a strided layout",
                               operand_get_index(operand), type_to_text(bufferizer->job, type));
    enum cause_kind kind = buffer->type->space == type->space ? CAUSE_LAYOUT : CAUSE_MEMORY_SPACE;
    const struct cause *cause = bufferizer_create_operand_cause(bufferizer, kind, operand);
    operand_set(operand,
                (needs_contents ? buffer_duplicate : buffer_allocate_like)(bufferizer, buffer, type, cause));
    return true;
}

/* Turns `op`, whose operands are the dynamic sizes, into an allocation. Returns false if that needs
 * attributes that the last allocation does not have. */
static bool convert_to_allocation(struct bufferizer *bufferizer, struct op *op, const struct cause *cause)
{
    const struct op *prototype = bufferizer->last_allocation;
    if (!prototype || prototype->operand_count != op->operand_count || bufferizer->builder.before != op ||
        op->has_properties)
        return false;
    op->attrs = prototype->attrs;
    op->attr_count = prototype->attr_count;
    op->cause = cause;
    op_set_def(bufferizer->job, op, prototype->def);
    return true;
}

bool bufferize_uninitialized(struct bufferizer *bufferizer, struct op *op, uint32_t size_count)
{
    const struct cause *cause = bufferizer_create_cause(bufferizer, CAUSE_NEW_TENSOR, op);
    struct value *buffer = op->results[0];
    if (size_count != op->operand_count || !convert_to_allocation(bufferizer, op, cause)) {
        struct value **sizes = op_get_operand_values(bufferizer->job, op, (struct range){0, size_count});
        buffer = buffer_allocate(bufferizer, buffer->type, sizes, cause);
        bufferizer_replace_op(bufferizer, op, buffer);
    }
    /* The allocation is dead if each user received its own copy. */
    bufferizer_erase_if_unused(bufferizer, buffer->op);
    return true;
}
