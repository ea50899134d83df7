#include "core/passes/tensor/access_maps.h"

#include "core/dialects/tensor/tensor.h"
#include "core/passes/utils/op_classes.h"

const struct affine_map *substitute_dims(struct job *job, const struct affine_map *access,
                                         const struct affine_expr *const *dims, uint32_t dim_count)
{
    const struct affine_expr **results =
        ARENA_ARRAY(&job->scratch, const struct affine_expr *, access->result_count);
    for (uint32_t i = 0; i < access->result_count; i++)
        results[i] = affine_substitute(job, access->results[i], dims, nullptr);
    return affine_map_intern(job, &(struct affine_map){dim_count, 0, access->result_count, results, nullptr});
}

const struct affine_expr *const *invert_permutation(struct job *job, const struct affine_map *permutation)
{
    const struct affine_expr **dims =
        ARENA_ARRAY(&job->scratch, const struct affine_expr *, permutation->dim_count);
    assert(affine_map_is_permutation(permutation));
    for (uint32_t i = 0; i < permutation->dim_count; i++)
        dims[permutation->results[i]->value] = affine_get_dim(job, i);
    return dims;
}

bool preserves_element_order(const struct affine_map *access, const struct type *input,
                             const struct type *result)
{
    uint32_t next = 0;
    for (uint32_t i = 0; i <= input->rank; i++) {
        if (i < input->rank && input->shape[i] == 1)
            continue;
        while (next < result->rank && result->shape[next] == 1)
            next++;
        if (i == input->rank)
            break;
        const struct affine_expr *index = access->results[i];
        if (index->kind != AFFINE_DIM || index->value != next || input->shape[i] != result->shape[next])
            return false;
        next++;
    }
    return next == result->rank;
}

static bool keeps_every_element(struct job *job, const struct op *extraction)
{
    const struct type *source = op_get_operand(extraction, 0)->type;
    struct slice slice = op_get_slice(job, extraction);
    for (uint32_t i = 0; i < slice.rank; i++)
        if (source->shape[i] == DYNAMIC || fold_result_get_constant(slice.sizes[i]) != source->shape[i] ||
            fold_result_get_constant(slice.offsets[i]) != 0 ||
            fold_result_get_constant(slice.strides[i]) != 1)
            return false;
    return true;
}

const struct affine_map *compose_with_view(struct job *job, const struct affine_map *access,
                                           const struct op *op)
{
    bool is_slice = op_is_slice_extraction(op);
    if (!is_slice && !op_is(op, &tensor_expand_shape_op) && !op_is(op, &tensor_collapse_shape_op))
        return nullptr;
    const struct type *from = op_get_operand(op, 0)->type, *to = op->results[0]->type;
    if (!access->result_count)
        return substitute_dims(job, access, nullptr, to->rank);
    if (is_slice && !keeps_every_element(job, op))
        return nullptr;
    const struct affine_expr **dims = ARENA_ARRAY(&job->scratch, const struct affine_expr *, from->rank);
    uint32_t next = 0;
    for (uint32_t i = 0; i < from->rank; i++) {
        while (from->shape[i] != 1 && next < to->rank && to->shape[next] == 1)
            next++;
        dims[i] = from->shape[i] == 1 ? affine_get_constant(job, 0) : affine_get_dim(job, next++);
    }
    const struct affine_map *order =
        affine_map_intern(job, &(struct affine_map){to->rank, 0, from->rank, dims, nullptr});
    return next <= to->rank && preserves_element_order(order, from, to)
               ? substitute_dims(job, access, dims, to->rank)
               : nullptr;
}
