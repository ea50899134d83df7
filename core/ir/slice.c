#include "core/ir/slice.h"

#include "core/ir/builder.h"

#include <stdckdint.h>

static const char *const SLICE_ATTRS[] = {"static_offsets", "static_sizes", "static_strides"};

int64_t fold_result_get_constant(struct fold_result fold_result)
{
    int64_t constant = fold_result.value ? DYNAMIC : fold_result.constant;
    if (fold_result.value)
        value_get_constant_int(fold_result.value, &constant);
    return constant;
}

bool fold_result_equal(struct fold_result a, struct fold_result b)
{
    if (a.value && a.value == b.value)
        return true;
    int64_t constant = fold_result_get_constant(a);
    return constant != DYNAMIC && constant == fold_result_get_constant(b);
}

struct fold_result *op_get_fold_results(struct job *job, const struct op *op, const struct attr *statics,
                                        uint32_t first_operand)
{
    struct fold_result *list = arena_allocate_uninitialized(&job->scratch, statics->count * sizeof *list);
    for (uint32_t i = 0; i < statics->count; i++)
        list[i] = statics->ints[i] == DYNAMIC ? fold_result_from_value(op_get_operand(op, first_operand++))
                                              : fold_result_from_constant(statics->ints[i]);
    return list;
}

const struct attr *fold_results_split(struct job *job, const struct fold_result *list, uint32_t count,
                                      value_vec *dynamic)
{
    int64_t *statics = arena_allocate_uninitialized(&job->scratch, count * sizeof *statics);
    for (uint32_t i = 0; i < count; i++) {
        statics[i] = list[i].value ? DYNAMIC : list[i].constant;
        if (list[i].value)
            VEC_PUSH(&job->scratch, dynamic, list[i].value);
    }
    return attr_get_int_array(job, 64, statics, count);
}

struct slice op_get_slice(struct job *job, const struct op *op)
{
    /* Unrolled, so that the lengths of the names are constants. */
    const struct attr *statics[] = {op_get_attr(op, SLICE_ATTRS[0]), op_get_attr(op, SLICE_ATTRS[1]),
                                    op_get_attr(op, SLICE_ATTRS[2])};
    uint32_t counts[] = {statics[0]->count, statics[1]->count, statics[2]->count};
    struct fold_result *items = arena_allocate_uninitialized(
        &job->scratch, ((size_t)counts[0] + counts[1] + counts[2]) * sizeof *items);
    struct fold_result *lists[] = {items, items + counts[0], items + counts[0] + counts[1]};
    uint32_t next_operand = op->operand_count;
    for (size_t list = COUNT_OF(lists); list-- > 0;) {
        const int64_t *constants = statics[list]->ints;
        for (uint32_t i = counts[list]; i-- > 0;)
            lists[list][i] = constants[i] == DYNAMIC
                                 ? fold_result_from_value(op_get_operand(op, --next_operand))
                                 : fold_result_from_constant(constants[i]);
    }
    return (struct slice){counts[2]   ? counts[2]
                          : counts[1] ? counts[1]
                                      : counts[0],
                          lists[0], lists[1], lists[2]};
}

void op_set_slice(struct job *job, struct op *op, const struct slice *slice)
{
    const struct fold_result *lists[] = {slice->offsets, slice->sizes, slice->strides};
    uint32_t first_group = op_get_attr(op, OPERAND_SEGMENT_SIZES)->count - COUNT_OF(lists);
    for (uint32_t i = 0; i < COUNT_OF(lists); i++) {
        /* memref.reinterpret_cast has one offset, whatever its rank. */
        uint32_t count = op_get_attr(op, SLICE_ATTRS[i])->count;
        if (count == op_get_attr(op, SLICE_ATTRS[2])->count)
            count = slice->rank;
        value_vec dynamic = {};
        op_set_attr(job, op, SLICE_ATTRS[i], fold_results_split(job, lists[i], count, &dynamic));
        op_set_operand_group(job, op, first_group + i, dynamic.items, dynamic.count);
    }
}

bool slice_equal(const struct slice *a, const struct slice *b)
{
    if (a->rank != b->rank)
        return false;
    for (uint32_t i = 0; i < a->rank; i++)
        if (!fold_result_equal(a->offsets[i], b->offsets[i]) ||
            !fold_result_equal(a->sizes[i], b->sizes[i]) || !fold_result_equal(a->strides[i], b->strides[i]))
            return false;
    return true;
}

int64_t dynamic_add(int64_t a, int64_t b)
{
    int64_t sum;
    return a == DYNAMIC || b == DYNAMIC || ckd_add(&sum, a, b) ? DYNAMIC : sum;
}

int64_t dynamic_mul(int64_t a, int64_t b)
{
    int64_t product;
    if (a == 0 || b == 0)
        return 0;
    return a == DYNAMIC || b == DYNAMIC || ckd_mul(&product, a, b) ? DYNAMIC : product;
}

/* The value of an expression with no dimensions in it, DYNAMIC if it has symbols. False if it has dimensions.
 */
static bool get_dim_invariant_value(const struct affine_expr *expr, int64_t *value)
{
    *value = expr->kind == AFFINE_CONSTANT ? expr->value : DYNAMIC;
    if (!expr->left)
        return expr->kind != AFFINE_DIM;
    int64_t ignored;
    return get_dim_invariant_value(expr->left, &ignored) && get_dim_invariant_value(expr->right, &ignored);
}

/* Adds `factor` times `expr` to a layout. False if it is not linear in the dimensions. */
static bool add_terms(const struct affine_expr *expr, int64_t factor, struct strided_layout *layout)
{
    int64_t value;
    if (expr->kind == AFFINE_DIM) {
        layout->strides[expr->value] = dynamic_add(layout->strides[expr->value], factor);
        return true;
    }
    if (expr->kind == AFFINE_ADD)
        return add_terms(expr->left, factor, layout) && add_terms(expr->right, factor, layout);
    if (expr->kind == AFFINE_MUL && get_dim_invariant_value(expr->right, &value))
        return add_terms(expr->left, dynamic_mul(factor, value), layout);
    if (expr->kind == AFFINE_MUL && get_dim_invariant_value(expr->left, &value))
        return add_terms(expr->right, dynamic_mul(factor, value), layout);
    if (expr->left || !get_dim_invariant_value(expr, &value))
        return false;
    layout->offset = dynamic_add(layout->offset, dynamic_mul(factor, value));
    return true;
}

bool memref_get_strided_layout(struct job *job, const struct type *memref, struct strided_layout *layout)
{
    if (memref->unranked)
        return false;
    const struct attr *attr = memref->layout;
    *layout = (struct strided_layout){.strides = ARENA_ARRAY(&job->scratch, int64_t, memref->rank)};
    if (!attr) {
        int64_t stride = 1;
        for (uint32_t i = memref->rank; i-- > 0;) {
            layout->strides[i] = stride;
            /* MLIR takes an empty dimension as it takes a dynamic one. */
            stride = memref->shape[i] ? dynamic_mul(stride, memref->shape[i]) : DYNAMIC;
        }
        return true;
    }
    if (attr->kind == ATTR_STRIDED && attr->count == memref->rank) {
        memcpy(layout->strides, attr->ints, attr->count * sizeof *attr->ints);
        layout->offset = attr->integer;
        return true;
    }
    return attr->kind == ATTR_AFFINE_MAP && attr->map->result_count == 1 &&
           attr->map->dim_count == memref->rank && add_terms(attr->map->results[0], 1, layout);
}

const struct attr *layout_get_fully_dynamic(struct job *job, uint32_t rank)
{
    int64_t *strides = arena_allocate_uninitialized(&job->scratch, rank * sizeof *strides);
    for (uint32_t i = 0; i < rank; i++)
        strides[i] = DYNAMIC;
    return attr_get_strided(job, strides, rank, DYNAMIC);
}
