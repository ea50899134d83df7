/* Folds of integer ops, which the arith and index dialects and the builders share. No float op is folded. */
#ifndef BUFD_DIALECTS_ARITH_FOLD_H
#define BUFD_DIALECTS_ARITH_FOLD_H

#include "core/dialects/arith/integers.h"
#include "core/ir/rewriter.h"

/* The `op_def.data` of an op that uses the callbacks below. */
struct int_semantics {
    enum int_operation operation; /* of a binary op */
    bool zero_extends;            /* of a cast */
    bool is_width_independent;    /* an index may have 32 or 64 bits, so a fold must be valid for both */
};

#define INT_SEMANTICS(...) (&(const struct int_semantics){__VA_ARGS__})

/* Each returns an existing value, or a new constant or negation. It returns null if the op does not fold. */
struct value *fold_int_binary(struct builder *builder, const struct op_def *def, struct value *left,
                              struct value *right);
struct value *fold_int_compare(struct builder *builder, const struct op_def *def,
                               enum int_predicate predicate, struct value *left, struct value *right);
struct value *fold_select(struct builder *builder, struct value *condition, struct value *if_true,
                          struct value *if_false);

/* The `get_index_expr` callback of an addition, subtraction or multiplication. */
const struct affine_expr *get_int_binary_expr(struct job *job, const struct op *op);

/* False for a division or remainder, unless its divisor is a constant that cannot trap. */
bool is_int_binary_speculatable(const struct op *op);

bool canonicalize_int_binary(struct rewriter *rewriter, struct op *op);
/* The predicate is the op's first inherent attribute. */
bool canonicalize_int_compare(struct rewriter *rewriter, struct op *op);
bool canonicalize_int_cast(struct rewriter *rewriter, struct op *op);
bool canonicalize_select(struct rewriter *rewriter, struct op *op);

/* If `condition` is `xori x, true`, returns x; otherwise null. */
struct value *get_negated_condition(const struct value *condition);
/* Whether `a` and `b` are the same value or equal constants. */
bool values_are_same(const struct value *a, const struct value *b);

#endif
