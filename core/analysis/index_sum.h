/* Index values as linear combinations of atoms plus a constant, so that two ways to compute one index compare
 * equal. */
#ifndef BUFD_ANALYSIS_INDEX_SUM_H
#define BUFD_ANALYSIS_INDEX_SUM_H

#include "core/ir/affine.h"
#include "core/ir/slice.h"

/* A sum with more terms becomes a single atom. */
constexpr uint32_t MAX_INDEX_TERM_COUNT = 4;

struct index_term {
    const struct index_atom *atom;
    int64_t coefficient;
};

struct index_sum {
    struct index_term terms[MAX_INDEX_TERM_COUNT]; /* sorted by atom id */
    int64_t constant;
    uint32_t count;
    uint32_t time; /* the maximum over its atoms; 0 for a constant */
};

/* A value, or a non-linear operation on two sums. Atoms are interned, so equal atoms are equal pointers. */
struct index_atom {
    const struct value *value; /* Null for an operation */
    const struct index_sum *left, *right;
    enum affine_kind kind;
    uint32_t id, time;
};

/* Set the first three fields and leave the others zero. The tables are in the scratch arena. */
struct index_table {
    struct job *job;
    /* Orders values by when they are defined, so that a caller can tell which sums are loop-invariant. */
    uint32_t (*get_time)(const struct value *value, const void *data);
    const void *data;
    struct map sums; /* by value id */
    struct set operations;
    uint32_t atom_count;
};

struct index_sum index_sum_from_fold_result(struct index_table *table, struct fold_result index);
/* Dimension i of `expr` is operand i of `op`. Returns false if `expr` is too complex. */
[[nodiscard]] bool index_sum_from_expr(struct index_table *table, const struct affine_expr *expr,
                                       const struct op *op, struct index_sum *result);
/* Computes a + b * factor. Returns false on overflow, or if the result has too many terms. */
[[nodiscard]] bool index_sum_add_scaled(const struct index_sum *a, const struct index_sum *b, int64_t factor,
                                        struct index_sum *result);
/* Returns a - b if that is a constant, otherwise DYNAMIC. */
int64_t index_sum_get_difference(const struct index_sum *a, const struct index_sum *b);
bool index_sum_equal(const struct index_sum *a, const struct index_sum *b);
uint64_t index_sum_hash(uint64_t hash, const struct index_sum *sum);

#endif
