/* Offsets, sizes and strides, which ops store as a static array with one operand for each DYNAMIC entry; and
 * the layouts of memrefs. */
#ifndef BUFD_IR_SLICE_H
#define BUFD_IR_SLICE_H

#include "core/ir/ir.h"

/* MLIR's OpFoldResult for an index: `value`, or `constant` if `value` is null. */
struct fold_result {
    struct value *value;
    int64_t constant;
};

struct slice {
    uint32_t rank;
    struct fold_result *offsets, *sizes, *strides;
};

static inline struct fold_result fold_result_from_constant(int64_t constant)
{
    return (struct fold_result){.constant = constant};
}

static inline struct fold_result fold_result_from_value(struct value *value)
{
    return (struct fold_result){value, DYNAMIC};
}

/* The constant, or the value of a defining constant op; otherwise DYNAMIC. */
int64_t fold_result_get_constant(struct fold_result fold_result);
/* The same value, or the same known number. */
bool fold_result_equal(struct fold_result a, struct fold_result b);

/* Joins a static array with the operands from `first_operand` on. The result is in the scratch arena. */
struct fold_result *op_get_fold_results(struct job *job, const struct op *op, const struct attr *statics,
                                        uint32_t first_operand);
/* The reverse: returns the static array, and pushes the values to `dynamic`, in the scratch arena. */
const struct attr *fold_results_split(struct job *job, const struct fold_result *list, uint32_t count,
                                      value_vec *dynamic);

/* For an op with "static_offsets", "static_sizes" and "static_strides", whose operands end with the dynamic
 * ones in that order. The arrays are in the scratch arena. */
struct slice op_get_slice(struct job *job, const struct op *op);
void op_set_slice(struct job *job, struct op *op, const struct slice *slice);
bool slice_equal(const struct slice *a, const struct slice *b);

/* Arithmetic in which DYNAMIC, and overflow, give DYNAMIC. Zero times anything is zero. */
int64_t dynamic_add(int64_t a, int64_t b);
int64_t dynamic_mul(int64_t a, int64_t b);

struct strided_layout {
    int64_t *strides; /* in the scratch arena */
    int64_t offset;
};

/* False if the memref is unranked or its layout is not strided. */
bool memref_get_strided_layout(struct job *job, const struct type *memref, struct strided_layout *layout);
/* The layout in which every stride and the offset are dynamic. */
const struct attr *layout_get_fully_dynamic(struct job *job, uint32_t rank);

#endif
