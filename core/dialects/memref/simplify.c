/* Folds of the memref dialect. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/memref/callbacks.h"
#include "core/ir/effects.h"

/* ---- Allocations and copies */

static bool is_never_read(const struct value *buffer)
{
    FOR_EACH_USE (use, buffer)
        if (!op_is(use->op, &memref_dealloc_op) &&
            !(op_is(use->op, &memref_store_op) && op_get_operand(use->op, 0) != buffer))
            return false;
    return true;
}

bool memref_simplify_allocation(struct rewriter *rewriter, struct op *op)
{
    struct value *buffer = op->results[0];
    if (!is_never_read(buffer))
        return simplify_constant_sizes(rewriter, op);
    while (buffer->first_use)
        rewriter_erase(rewriter, buffer->first_use->op);
    return rewriter_erase(rewriter, op);
}

bool memref_simplify_any_cast(struct rewriter *rewriter, struct op *op)
{
    const struct op *cast = op_get_operand(op, 0)->op;
    if (!op_is(cast, &memref_cast_op) || op_get_operand_type(cast, 0)->unranked)
        return false;
    rewriter_set_operand(rewriter, &op->operands[0], op_get_operand(cast, 0));
    return true;
}

/* The maximum number of nested views that memref_is_same_view() compares. */
constexpr uint32_t MAX_VIEW_DEPTH = 8;

/* Whether `a` and `b`, which have the same definition, give the same view of equal sources. */
static bool are_equivalent_views(struct job *job, const struct op *a, const struct op *b)
{
    if (op_get_result_type(a) != op_get_result_type(b))
        return false;
    if (op_is(a, &memref_subview_op)) {
        struct slice first = op_get_slice(job, a), second = op_get_slice(job, b);
        return slice_equal(&first, &second);
    }
    return (op_is(a, &memref_collapse_shape_op) || op_is(a, &memref_expand_shape_op)) &&
           type_has_static_shape(op_get_result_type(a));
}

static const struct value *strip_noop_views(const struct value *value)
{
    if (op_is(value->op, &memref_cast_op))
        value = op_get_operand(value->op, 0);
    const struct value *start = get_reshape_round_trip_source(value->op);
    return start ? start : value;
}

bool memref_is_same_view(struct job *job, const struct value *a, const struct value *b)
{
    for (uint32_t depth = 0; depth < MAX_VIEW_DEPTH; depth++) {
        a = strip_noop_views(a);
        b = strip_noop_views(b);
        if (a == b)
            return true;
        if (!a->op || !op_is(b->op, a->op->def) || a->index || b->index ||
            !are_equivalent_views(job, a->op, b->op))
            return false;
        a = op_get_operand(a->op, 0);
        b = op_get_operand(b->op, 0);
    }
    return false;
}

bool memref_simplify_copy(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    struct value *source = op_get_operand(op, 0), *target = op_get_operand(op, 1);
    if (has_no_elements(source->type) || has_no_elements(target->type) ||
        memref_is_same_view(job, source, target))
        return rewriter_erase(rewriter, op);
    const struct value *from = get_foldable_cast_source(job, source),
                       *to = get_foldable_cast_source(job, target);
    return type_shapes_are_compatible((from ? from : source)->type, (to ? to : target)->type) &&
           simplify_accessed_casts(rewriter, op);
}

/* ---- Views */

bool memref_simplify_subview(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    struct value *source = op_get_operand(op, 0);
    const struct type *type = op_get_result_type(op);
    struct slice slice = op_get_slice(job, op);
    if (slice_is_whole(job, &slice, source) && memref_are_cast_compatible(job, source->type, type))
        return rewriter_replace(rewriter, op, memref_build_cast(&rewriter->builder, source, type));

    struct value *cast_source = get_foldable_cast_source(job, source);
    if (cast_source && slice_is_in_bounds(&slice, cast_source->type))
        source = cast_source;
    else if (!fold_slice_constants(&slice, source->type))
        return false;
    const struct type *refined =
        memref_infer_subview_type(job, source->type, &slice, slice_get_dropped_dims(job, op));
    if (!refined || !memref_are_cast_compatible(job, refined, type))
        return false;
    add_producers_to_worklist(rewriter, op);
    rewriter_set_operand(rewriter, &op->operands[0], source);
    op_set_slice(job, op, &slice);
    refine_result(rewriter, op->results[0], refined);
    return true;
}

/* Whether the index of `dim` is defined before `reshape`, and `dim` always runs after it. */
static bool can_load_size_at(const struct op *reshape, const struct op *dim)
{
    constexpr uint32_t MAX_DISTANCE = 32;
    const struct op *op = reshape;
    for (uint32_t distance = 0; op && op != dim && distance < MAX_DISTANCE; distance++, op = op->next)
        if (op == op_get_operand(dim, 1)->op || op_may_not_return(op))
            return false;
    return op == dim;
}

/* A size of a memref.reshape is loaded at the reshape, since its shape operand may change later. */
bool memref_simplify_dim(struct rewriter *rewriter, struct op *op)
{
    struct op *reshape = op_get_operand(op, 0)->op;
    if (simplify_dim(rewriter, op))
        return true;
    if (!op_is(reshape, &memref_reshape_op) || !can_load_size_at(reshape, op))
        return false;
    struct builder builder = builder_create_after(rewriter->builder.job, reshape);
    struct value *size =
        memref_build_load(&builder, op_get_operand(reshape, 1), (struct value *[]){op_get_operand(op, 1)});
    return rewriter_replace(rewriter, op, build_cast_to_index(&builder, size));
}

bool memref_simplify_transpose(struct rewriter *rewriter, struct op *op)
{
    return affine_map_is_identity(op_get_attr(op, "permutation")->map) &&
           rewriter_replace(
               rewriter, op,
               memref_build_cast(&rewriter->builder, op_get_operand(op, 0), op_get_result_type(op)));
}

/* The static value of the index result `result` of extract_strided_metadata, or DYNAMIC. */
static int64_t get_static_metadata(const struct type *type, const struct strided_layout *layout,
                                   uint32_t result)
{
    if (result == METADATA_OFFSET)
        return layout->offset;
    uint32_t dim = result - METADATA_SIZES;
    return dim < type->rank ? type->shape[dim] : layout->strides[dim - type->rank];
}

bool memref_simplify_metadata(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    const struct type *type = op_get_operand_type(op, 0);
    struct strided_layout layout;
    [[maybe_unused]] bool is_strided = memref_get_strided_layout(job, type, &layout);
    assert(is_strided);
    bool changed = false;
    for (uint32_t i = METADATA_OFFSET; i < op->result_count; i++) {
        int64_t known = get_static_metadata(type, &layout, i);
        if (known == DYNAMIC || !op->results[i]->first_use)
            continue;
        rewriter_replace_uses(rewriter, op->results[i], build_index_constant(&rewriter->builder, known));
        changed = true;
    }
    return memref_simplify_any_cast(rewriter, op) || changed;
}

/* The offset, sizes and strides of the reinterpret_cast `op` are exactly the results of `metadata`. */
static bool matches_metadata(struct job *job, const struct op *op, const struct op *metadata)
{
    const struct type *type = op_get_operand_type(metadata, 0);
    struct strided_layout layout;
    if (op_get_result_type(op)->rank != type->rank || !memref_get_strided_layout(job, type, &layout))
        return false;
    struct slice slice = op_get_slice(job, op);
    for (uint32_t i = METADATA_OFFSET; i < metadata->result_count; i++) {
        uint32_t dim = i - METADATA_SIZES;
        struct fold_result given = i == METADATA_OFFSET ? slice.offsets[0]
                                   : dim < type->rank   ? slice.sizes[dim]
                                                        : slice.strides[dim - type->rank];
        if (given.value != metadata->results[i] &&
            !fold_result_equal(given, fold_result_from_constant(get_static_metadata(type, &layout, i))))
            return false;
    }
    return true;
}

bool memref_simplify_reinterpret_cast(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    const struct op *producer = op_get_operand(op, 0)->op;
    bool of_metadata = op_is(producer, &memref_extract_strided_metadata_op);
    if (!of_metadata && !op_is(producer, &memref_reinterpret_cast_op))
        return memref_simplify_any_cast(rewriter, op);
    struct value *source = op_get_operand(producer, 0);
    if (of_metadata && matches_metadata(job, op, producer) &&
        memref_are_cast_compatible(job, source->type, op_get_result_type(op)))
        return rewriter_replace(rewriter, op,
                                memref_build_cast(&rewriter->builder, source, op_get_result_type(op)));
    /* A reinterpret_cast depends only on the base allocation of its source. */
    if (!of_metadata)
        rewriter_set_operand(rewriter, &op->operands[0], source);
    return !of_metadata;
}
