/* Folds of tensor slices and sizes. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/tensor/callbacks.h"

/* A size of a tensor.reshape is an element of its shape operand. */
bool tensor_simplify_dim(struct rewriter *rewriter, struct op *op)
{
    const struct op *reshape = op_get_operand(op, 0)->op;
    if (simplify_dim(rewriter, op))
        return true;
    if (!op_is(reshape, &tensor_reshape_op))
        return false;
    struct value *shape = op_get_operand(reshape, 1);
    struct value *size = build_simple_op(&rewriter->builder, &tensor_extract_op,
                                         VALUES(shape, op_get_operand(op, 1)), shape->type->element)
                             ->results[0];
    return rewriter_replace(rewriter, op, build_cast_to_index(&rewriter->builder, size));
}

bool tensor_simplify_extract(struct rewriter *rewriter, struct op *op)
{
    struct value *source = get_foldable_cast_source(rewriter->builder.job, op_get_operand(op, 0));
    if (source)
        rewriter_set_operand(rewriter, &op->operands[0], source);
    return source != nullptr;
}

static bool has_slice(struct job *job, const struct op *op, const struct slice *slice)
{
    struct slice own = op_get_slice(job, op);
    return slice_equal(&own, slice);
}

/* The type of `part` with the sizes of `slice`. */
static const struct type *get_slice_type(struct job *job, const struct op *op, const struct type *part,
                                         const struct slice *slice)
{
    return tensor_infer_slice_type(job, part, slice, slice_get_dropped_dims(job, op));
}

bool tensor_simplify_extract_slice(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    struct value *source = op_get_operand(op, 0);
    const struct type *type = op_get_result_type(op);
    struct slice slice = op_get_slice(job, op);
    if (source->type == type && slice_is_whole(job, &slice, source))
        return rewriter_replace(rewriter, op, source);
    if (op_is(source->op, &tensor_insert_slice_op) && op_get_operand_type(source->op, 0) == type &&
        has_slice(job, source->op, &slice))
        return rewriter_replace(rewriter, op, op_get_operand(source->op, 0));

    struct value *cast_source = get_foldable_cast_source(job, source);
    if (cast_source && slice_is_in_bounds(&slice, cast_source->type)) {
        rewriter_set_operand(rewriter, &op->operands[0], cast_source);
        return true;
    }
    if (!fold_slice_constants(&slice, source->type))
        return false;
    type = get_slice_type(job, op, type, &slice);
    add_producers_to_worklist(rewriter, op);
    op_set_slice(job, op, &slice);
    refine_result(rewriter, op->results[0], type);
    return true;
}

/* Folds a cast of the source into `op`, whose slice gets the static sizes of the cast's operand. */
static bool fold_source_cast(struct rewriter *rewriter, struct op *op, struct slice *slice)
{
    struct job *job = rewriter->builder.job;
    struct value *cast_source = get_foldable_cast_source(job, op_get_operand(op, 0));
    if (!cast_source)
        return false;
    struct slice refined = *slice;
    refined.sizes = arena_copy(&job->scratch, slice->sizes, slice->rank * sizeof *slice->sizes);
    const bool *dropped = slice_get_dropped_dims(job, op);
    for (uint32_t i = 0, dim = 0; i < slice->rank; i++) {
        int64_t size = dropped[i] ? 1 : cast_source->type->shape[dim++];
        if (!sizes_are_compatible(size, fold_result_get_constant(slice->sizes[i])))
            return false;
        if (size != DYNAMIC)
            refined.sizes[i] = fold_result_from_constant(size);
    }
    if (!slice_is_in_bounds(&refined, op_get_operand_type(op, 1)))
        return false;
    add_producers_to_worklist(rewriter, op);
    rewriter_set_operand(rewriter, &op->operands[0], cast_source);
    op_set_slice(job, op, &refined);
    rewriter_notify_modified(rewriter, op);
    return true;
}

static bool fold_insert_constants(struct rewriter *rewriter, struct op *op, struct slice *slice)
{
    struct job *job = rewriter->builder.job;
    if (!fold_slice_constants(slice, op_get_operand_type(op, 1)))
        return false;
    struct value *source = op_get_operand(op, 0);
    const struct type *type = get_slice_type(job, op, source->type, slice);
    /* The terminator of scf.forall may contain only parallel insertions. */
    struct builder before = builder_create_before(job, op->result_count ? op : op_get_parent(op));
    add_producers_to_worklist(rewriter, op);
    rewriter_set_operand(rewriter, &op->operands[0], tensor_build_cast(&before, source, type));
    op_set_slice(job, op, slice);
    rewriter_notify_modified(rewriter, op);
    return true;
}

/* An existing value that equals the result of the insert_slice `op`, or null. */
static struct value *get_folded_insertion(struct job *job, const struct op *op, const struct slice *slice)
{
    struct value *source = op_get_operand(op, 0), *dest = op_get_operand(op, 1);
    if (source->type == dest->type && slice_is_whole(job, slice, dest))
        return source;
    bool reinserts_slice = op_is(source->op, &tensor_extract_slice_op) &&
                           op_get_operand(source->op, 0) == dest && has_slice(job, source->op, slice);
    return reinserts_slice || has_no_elements(source->type) ? dest : nullptr;
}

static bool fold_dest_cast(struct rewriter *rewriter, struct op *op, const struct slice *slice)
{
    struct value *cast_source = get_foldable_cast_source(rewriter->builder.job, op_get_operand(op, 1));
    if (!cast_source || !slice_is_in_bounds(slice, cast_source->type))
        return false;
    rewriter_set_operand(rewriter, &op->operands[1], cast_source);
    refine_result(rewriter, op->results[0], cast_source->type);
    return true;
}

bool tensor_simplify_insert_slice(struct rewriter *rewriter, struct op *op)
{
    struct slice slice = op_get_slice(rewriter->builder.job, op);
    struct value *same = op->result_count ? get_folded_insertion(rewriter->builder.job, op, &slice) : nullptr;
    if (same)
        return rewriter_replace(rewriter, op, same);
    return (op->result_count && fold_dest_cast(rewriter, op, &slice)) ||
           fold_source_cast(rewriter, op, &slice) || fold_insert_constants(rewriter, op, &slice);
}
