/* Affine expressions, maps and integer sets, interned in the job. */
#ifndef BUFD_IR_AFFINE_H
#define BUFD_IR_AFFINE_H

#include "core/support/vec.h"

struct job;

enum affine_kind {
    AFFINE_ADD,
    AFFINE_MUL,
    AFFINE_MOD,
    AFFINE_FLOOR_DIV,
    AFFINE_CEIL_DIV,
    AFFINE_CONSTANT,
    AFFINE_DIM,
    AFFINE_SYMBOL,
};

struct affine_expr {
    enum affine_kind kind;
    uint32_t depth;
    int64_t value; /* the constant, or the position of the dimension or symbol */
    const struct affine_expr *left, *right;
    uint64_t divisor; /* the largest known divisor; 0 if the expression is 0 */
    bool has_dims;
};

/* A map, or a set: then the results are its constraints, each `== 0` or `>= 0`. */
struct affine_map {
    uint32_t dim_count, symbol_count, result_count;
    const struct affine_expr *const *results;
    const bool *is_equality; /* by constraint of a set; null in a map */
};

const struct affine_expr *affine_get_constant(struct job *job, int64_t value);
const struct affine_expr *affine_get_dim(struct job *job, uint32_t index);
const struct affine_expr *affine_get_symbol(struct job *job, uint32_t index);
/* Applies the simplifications that MLIR applies on construction, so that maps print identically. */
const struct affine_expr *affine_get_binary(struct job *job, enum affine_kind kind,
                                            const struct affine_expr *left, const struct affine_expr *right);
/* Replaces dimension i by `dims[i]` and symbol i by `symbols[i]`. A null array replaces nothing. */
const struct affine_expr *affine_substitute(struct job *job, const struct affine_expr *expr,
                                            const struct affine_expr *const *dims,
                                            const struct affine_expr *const *symbols);
/* False on overflow or a divisor that is not positive. */
[[nodiscard]] bool affine_evaluate(const struct affine_expr *expr, const int64_t *dims,
                                   const int64_t *symbols, int64_t *result);

/* Copies the arrays of `key`. */
const struct affine_map *affine_map_intern(struct job *job, const struct affine_map *key);
const struct affine_map *affine_map_get_identity(struct job *job, uint32_t rank);
/* The map from `dim_count` dimensions to those that `dims` lists. */
const struct affine_map *affine_map_from_dims(struct job *job, uint32_t dim_count, const int64_t *dims,
                                              uint32_t count);
bool affine_map_is_identity(const struct affine_map *map);
/* Whether the results are distinct dimensions or, if `allow_zero` is set, the constant 0. */
bool affine_map_is_projected_permutation(const struct affine_map *map, bool allow_zero);
bool affine_map_is_permutation(const struct affine_map *map);

#endif
