/* The sizes of tensors and memrefs: from their types, from their defining ops, or else from `dim`. */
#include "core/dialects/arith/arith.h"
#include "core/dialects/utils/rules.h"

/* The maximum number of defining ops to traverse. Without it, a `dim` of every value in a chain takes
 * quadratic time. */
constexpr uint32_t MAX_TRACE_LENGTH = 16;

struct fold_result *op_get_result_sizes(struct job *job, const struct op *op, uint32_t first_operand)
{
    const struct type *type = op_get_result_type(op);
    struct fold_result *sizes = ARENA_ARRAY(&job->scratch, struct fold_result, type->rank);
    for (uint32_t i = 0; i < type->rank; i++)
        sizes[i] = type->shape[i] == DYNAMIC ? fold_result_from_value(op_get_operand(op, first_operand++))
                                             : fold_result_from_constant(type->shape[i]);
    return sizes;
}

struct fold_result *extract_slice_get_sizes(struct job *job, const struct op *op)
{
    struct slice slice = op_get_slice(job, op);
    const bool *dropped = slice_get_dropped_dims(job, op);
    if (!dropped)
        return nullptr;
    uint32_t count = 0;
    for (uint32_t i = 0; i < slice.rank; i++)
        if (!dropped[i])
            slice.sizes[count++] = slice.sizes[i];
    return slice.sizes;
}

static struct fold_result *get_leading_sizes(struct job *job, const struct op *op)
{
    return op_get_result_sizes(job, op, 0);
}

static struct fold_result *get_trailing_sizes(struct job *job, const struct op *op)
{
    return op_get_result_sizes(job, op, op->operand_count - type_count_dynamic_dims(op_get_result_type(op)));
}

static struct value *get_insert_destination(const struct value *result)
{
    return op_get_operand(result->op, 1);
}

struct value *cast_get_ranked_source(const struct value *result)
{
    struct value *source = op_get_operand(result->op, 0);
    return source->type->unranked ? nullptr : source;
}

const struct shape_interface leading_sizes_shape = {.get_result_sizes = get_leading_sizes};
const struct shape_interface trailing_sizes_shape = {.get_result_sizes = get_trailing_sizes};
const struct shape_interface insert_shape = {.get_shape_source = get_insert_destination};
const struct shape_interface dim_shape = {.kind = SHAPE_OP_DIM};
const struct shape_interface expand_shape = {.kind = SHAPE_OP_EXPAND,
                                             .get_result_sizes = expand_shape_get_sizes};
const struct shape_interface collapse_shape = {.kind = SHAPE_OP_COLLAPSE};

/* Stores the size of dimension `dim` in `size`. If it is unknown, returns false and sets `*shaped` to the
 * earliest value with the same size. */
static bool trace_size(struct job *job, struct value **shaped, int64_t dim, struct fold_result *size)
{
    struct value *value = *shaped;
    for (uint32_t step = 0; step < MAX_TRACE_LENGTH; step++) {
        const struct type *type = value->type;
        if (!type->unranked && (dim < 0 || dim >= type->rank))
            return false;
        if (!type->unranked && type->shape[dim] != DYNAMIC) {
            *size = fold_result_from_constant(type->shape[dim]);
            return true;
        }
        const struct shape_interface *shape = value->op ? value->op->def->shape : nullptr;
        const struct fold_result *sizes =
            shape && shape->get_result_sizes ? shape->get_result_sizes(job, value->op) : nullptr;
        if (sizes) {
            *size = sizes[dim];
            return true;
        }
        struct value *shape_source =
            shape && shape->get_shape_source ? shape->get_shape_source(value) : nullptr;
        /* In the middle of bufferization an operand may be a memref already. */
        if (!shape_source || shape_source->type->kind != type->kind) {
            *shaped = value;
            return false;
        }
        value = shape_source;
    }
    return false;
}

struct fold_result shaped_build_size(struct builder *builder, struct value *shaped, uint32_t dim)
{
    struct fold_result size;
    assert(!shaped->type->unranked && dim < shaped->type->rank);
    struct value *earliest = shaped;
    if (trace_size(builder->job, &earliest, dim, &size)) {
        /* Callers expect a value for exactly the dynamic dimensions. */
        bool is_dynamic = shaped->type->shape[dim] == DYNAMIC;
        return is_dynamic ? fold_result_from_value(build_index_value(builder, size)) : size;
    }
    struct value *index = build_index_constant(builder, dim);
    const struct op_def *dim_op =
        job_find_op(builder->job, str_from_text(type_is_tensor(shaped->type) ? "tensor.dim" : "memref.dim"));
    return fold_result_from_value(
        build_simple_op(builder, dim_op, VALUES(shaped, index), index->type)->results[0]);
}

struct fold_result *shaped_build_sizes(struct builder *builder, struct value *shaped)
{
    struct fold_result *sizes = ARENA_ARRAY(&builder->job->scratch, struct fold_result, shaped->type->rank);
    for (uint32_t i = 0; i < shaped->type->rank; i++)
        sizes[i] = shaped_build_size(builder, shaped, i);
    return sizes;
}

value_vec shaped_build_dynamic_sizes(struct builder *builder, struct value *shaped)
{
    value_vec sizes = {0};
    for (uint32_t i = 0; i < shaped->type->rank; i++)
        if (shaped->type->shape[i] == DYNAMIC)
            VEC_PUSH(&builder->job->scratch, &sizes, shaped_build_size(builder, shaped, i).value);
    return sizes;
}

bool slice_is_whole(struct job *job, const struct slice *slice, struct value *whole)
{
    for (uint32_t i = 0; i < slice->rank; i++) {
        if (fold_result_get_constant(slice->offsets[i]) != 0 ||
            fold_result_get_constant(slice->strides[i]) != 1)
            return false;
        struct value *earliest = whole;
        struct fold_result size;
        if (trace_size(job, &earliest, i, &size)) {
            if (!fold_result_equal(size, slice->sizes[i]))
                return false;
            continue;
        }
        const struct op *dim = slice->sizes[i].value ? slice->sizes[i].value->op : nullptr;
        if (!op_has_shape_kind(dim, SHAPE_OP_DIM) || op_get_operand(dim, 0) != earliest ||
            fold_result_get_constant(fold_result_from_value(op_get_operand(dim, 1))) != i)
            return false;
    }
    return true;
}

bool verify_dim(struct job *job, const struct op *op)
{
    const struct type *type = op_get_operand_type(op, 0);
    return type->unranked || type->rank ||
           op_error(job, op, "requires an unranked operand or a rank of at least 1, but got '%s'",
                    type_to_text(job, type));
}

bool simplify_dim(struct rewriter *rewriter, struct op *op)
{
    struct value *shaped = op_get_operand(op, 0);
    int64_t dim;
    struct fold_result size;
    if (!value_get_constant_int(op_get_operand(op, 1), &dim))
        return false;
    if (trace_size(rewriter->builder.job, &shaped, dim, &size))
        return rewriter_replace(rewriter, op, build_index_value(&rewriter->builder, size));
    if (shaped == op_get_operand(op, 0))
        return false;
    rewriter_set_operand(rewriter, &op->operands[0], shaped);
    rewriter_notify_modified(rewriter, op);
    return true;
}

bool simplify_rank(struct rewriter *rewriter, struct op *op)
{
    const struct value *source = get_foldable_cast_source(rewriter->builder.job, op_get_operand(op, 0));
    const struct type *type = source ? source->type : op_get_operand_type(op, 0);
    return !type->unranked &&
           rewriter_replace(rewriter, op, build_index_constant(&rewriter->builder, type->rank));
}

bool simplify_constant_sizes(struct rewriter *rewriter, struct op *op)
{
    struct job *job = rewriter->builder.job;
    if (!op->operand_count)
        return false;
    struct type refined = *op_get_result_type(op);
    struct fold_result *sizes = op_get_result_sizes(job, op, 0);
    for (uint32_t i = 0; i < refined.rank; i++)
        if (fold_result_get_constant(sizes[i]) >= 0)
            sizes[i] = fold_result_from_constant(fold_result_get_constant(sizes[i]));
    value_vec dynamic = {0};
    refined.shape = fold_results_split(job, sizes, refined.rank, &dynamic)->ints;
    if (dynamic.count == op_get_operand_group(op, 0).count)
        return false;
    add_producers_to_worklist(rewriter, op);
    op_set_operand_group(job, op, 0, dynamic.items, dynamic.count);
    refine_result(rewriter, op->results[0], type_intern(job, &refined));
    return true;
}
