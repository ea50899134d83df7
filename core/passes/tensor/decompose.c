/* bufd-decompose: rewrites tensor.pad and tensor.concat as insertions into a tensor.empty, so that their
 * sources can be computed in place. For tensor.pad, only the padding is filled. */
#include "core/analysis/cached_analyses.h"
#include "core/dialects/arith/arith.h"
#include "core/dialects/linalg/linalg.h"
#include "core/dialects/tensor/tensor.h"
#include "core/ir/effects.h"
#include "core/passes/tensor/tensor_passes.h"
#include "core/passes/utils/aliasing_operand.h"

#include <stdlib.h>

static struct fold_result build_sum(struct builder *builder, struct fold_result a, struct fold_result b)
{
    return build_folded_index_binary(builder, &arith_addi_op, a, b);
}

static struct builder create_builder_with_cause(struct job *job, struct op *op, enum cause_kind kind)
{
    struct builder builder = builder_create_before(job, op);
    builder.cause = cause_create(job, kind, site_from_op(op));
    return builder;
}

/* Builds a tensor.empty of the type of `result`, and replaces each entry of `sizes` that is static in that
 * type by a constant. */
static struct value *build_destination(struct builder *builder, const struct value *result,
                                       struct fold_result *sizes)
{
    value_vec dynamic = {};
    for (uint32_t i = 0; i < result->type->rank; i++) {
        if (result->type->shape[i] == DYNAMIC)
            VEC_PUSH(&builder->job->scratch, &dynamic, build_index_value(builder, sizes[i]));
        else
            sizes[i] = fold_result_from_constant(result->type->shape[i]);
    }
    struct value *whole = tensor_build_empty(builder, result->type, dynamic.items);
    value_inherit_name(whole, result);
    return whole;
}

/* The sizes of `tensor`. A size is static only if it is static in the type, as the slice verifier requires.
 */
static struct fold_result *build_typed_sizes(struct builder *builder, struct value *tensor)
{
    struct fold_result *sizes = shaped_build_sizes(builder, tensor);
    for (uint32_t i = 0; i < tensor->type->rank; i++)
        if (tensor->type->shape[i] == DYNAMIC)
            sizes[i] = fold_result_from_value(build_index_value(builder, sizes[i]));
    return sizes;
}

/* `slice` has a size of 0, or an offset at the end of `whole`, which the slice verifier rejects. */
static bool is_empty_slice(const struct slice *slice, const struct type *whole)
{
    for (uint32_t i = 0; i < slice->rank; i++)
        if (fold_result_get_constant(slice->sizes[i]) == 0 ||
            (whole->shape[i] != DYNAMIC && fold_result_get_constant(slice->offsets[i]) >= whole->shape[i]))
            return true;
    return false;
}

static struct value *insert_slice(struct builder *builder, struct value *part, struct value *whole,
                                  const struct slice *slice)
{
    if (is_empty_slice(slice, whole->type))
        return whole;
    struct value *result = tensor_build_insert_slice(builder, part, whole, slice);
    value_inherit_name(result, whole);
    return result;
}

static struct value *fill_slice(struct builder *builder, struct value *whole, struct slice *part,
                                uint32_t dim, struct fold_result offset, struct fold_result size,
                                struct value *element)
{
    part->offsets[dim] = offset;
    part->sizes[dim] = size;
    if (is_empty_slice(part, whole->type))
        return whole;
    struct value *tile = tensor_build_extract_slice(builder, whole, part, nullptr);
    return insert_slice(builder, linalg_build_fill(builder, element, tile)->results[0], whole, part);
}

static bool has_nonnegative_padding(const struct op *pad, const struct fold_result *low,
                                    const struct fold_result *high)
{
    for (uint32_t i = 0; i < pad->results[0]->type->rank; i++) {
        int64_t before = fold_result_get_constant(low[i]), after = fold_result_get_constant(high[i]);
        if ((before < 0 && before != DYNAMIC) || (after < 0 && after != DYNAMIC))
            return false;
    }
    return true;
}

static void decompose_pad(struct job *job, struct op *pad)
{
    struct value *source = op_get_operand(pad, 0), *element = tensor_pad_get_constant_value(pad);
    struct fold_result *low = tensor_pad_get_low(job, pad), *high = tensor_pad_get_high(job, pad);
    if (!element ||
        !type_matches(element->type, TYPES_IN_SCALAR | TYPES_OF_INTEGER | TYPES_OF_INDEX | TYPES_OF_FLOAT) ||
        !has_nonnegative_padding(pad, low, high) || op_get_effects(pad) || op_may_not_return(pad))
        return;
    struct builder builder = create_builder_with_cause(job, pad, CAUSE_PAD);
    if (element->op && op_contains(pad, element->op))
        op_insert_before(element->op, pad);

    uint32_t rank = source->type->rank;
    struct fold_result *inner = build_typed_sizes(&builder, source),
                       *outer = ARENA_ARRAY(&job->scratch, struct fold_result, rank);
    for (uint32_t i = 0; i < rank; i++)
        outer[i] = build_sum(&builder, build_sum(&builder, low[i], inner[i]), high[i]);
    struct value *whole = build_destination(&builder, pad->results[0], outer);

    /* Each dimension fills the low and the high padding of the remaining slice. The final slice receives the
     * source. */
    struct slice part = slice_from_sizes(job, outer, rank);
    for (uint32_t i = 0; i < rank; i++) {
        whole = fill_slice(&builder, whole, &part, i, fold_result_from_constant(0), low[i], element);
        whole =
            fill_slice(&builder, whole, &part, i, build_sum(&builder, low[i], inner[i]), high[i], element);
        part.offsets[i] = low[i];
        part.sizes[i] = inner[i];
    }
    whole = insert_slice(&builder, source, whole, &part);
    op_replace(pad, &whole);
}

struct concat_input {
    struct value *value;
    struct slice slice;
    uint32_t index;
    const struct op *defining_op; /* null unless it is in the block of the tensor.concat */
};

/* Orders inputs by their definitions, so that each insertion can precede the computation of the next input.
 */
static int compare_concat_inputs(const void *left, const void *right)
{
    const struct concat_input *a = left, *b = right;
    if (a->defining_op == b->defining_op)
        return a->index < b->index ? -1 : a->index > b->index;
    if (!a->defining_op || !b->defining_op)
        return a->defining_op ? -1 : 1;
    return op_is_before(a->defining_op, b->defining_op) ? -1 : 1;
}

static void decompose_concat(struct job *job, struct op *concat)
{
    struct builder builder = create_builder_with_cause(job, concat, CAUSE_CONCAT);
    uint32_t rank = concat->results[0]->type->rank, dim = (uint32_t)op_get_attr(concat, "dim")->integer;
    struct concat_input *inputs = ARENA_ARRAY(&job->scratch, struct concat_input, concat->operand_count);
    struct fold_result offset = fold_result_from_constant(0);
    for (uint32_t i = 0; i < concat->operand_count; i++) {
        struct value *value = op_get_operand(concat, i);
        struct fold_result *sizes = build_typed_sizes(&builder, value);
        const struct op *defining_op = value_get_block(value) == concat->block ? value->op : nullptr;
        inputs[i] = (struct concat_input){value, slice_from_sizes(job, sizes, rank), i, defining_op};
        inputs[i].slice.offsets[dim] = offset;
        offset = build_sum(&builder, offset, sizes[dim]);
    }
    struct fold_result *sizes = arena_copy(&job->scratch, inputs[0].slice.sizes, rank * sizeof *sizes);
    sizes[dim] = offset;
    struct value *whole = build_destination(&builder, concat->results[0], sizes);
    qsort(inputs, concat->operand_count, sizeof *inputs, compare_concat_inputs);
    for (uint32_t i = 0; i < concat->operand_count; i++)
        whole = insert_slice(&builder, inputs[i].value, whole, &inputs[i].slice);
    op_replace(concat, &whole);
}

static bool decompose_ops(struct job *job, struct op *root, const void *)
{
    if (!job_may_contain_op(job, &tensor_pad_op) && !job_may_contain_op(job, &tensor_concat_op))
        return true;
    op_vec found = {};
    FOR_EACH_NESTED_OP (op, root)
        if ((op_is(op, &tensor_pad_op) || op_is(op, &tensor_concat_op)) &&
            is_plain_tensor(op->results[0]->type))
            VEC_PUSH(&job->scratch, &found, op);
    if (!found.count)
        return true;
    /* The new tensor.empty would be in the default memory space. */
    struct tensor_storage storage = analysis_get_storage(job, root);
    for (uint32_t i = 0; i < found.count; i++) {
        struct op *op = found.items[i];
        if (!op->erased && !(storage_get_op_constraints(&storage, op) & STORAGE_MEMORY_SPACE))
            (op_is(op, &tensor_pad_op) ? decompose_pad : decompose_concat)(job, op);
    }
    return true;
}

const struct pass_def decompose_pass = {
    .name = "bufd-decompose",
    .summary = "Turn tensor.pad and tensor.concat into insertions, filling only a pad's border",
    .run = decompose_ops,
    .preserved_analyses = ANALYSIS_STORAGE | ANALYSIS_CALL_GRAPH | ANALYSIS_SIZES,
};
