/* The state that the files of the size analysis share. */
#ifndef BUFD_ANALYSIS_SIZES_STATE_H
#define BUFD_ANALYSIS_SIZES_STATE_H

#include "core/analysis/sizes/sizes.h"

/* How an op without a shape interface computes its result. */
enum size_rule : uint8_t {
    RULE_NONE,
    RULE_ADD,
    RULE_SUBTRACT,
    RULE_MULTIPLY,
    RULE_SHIFT_LEFT,
    RULE_SHIFT_RIGHT,
    RULE_AND,
    RULE_DIVIDE,
    RULE_FLOOR_DIVIDE,
    RULE_CEIL_DIVIDE,
    RULE_REMAINDER,
    RULE_MIN,
    RULE_MAX,
    RULE_INTEGER_CAST,
    RULE_COMPARE,
    RULE_SELECT,
    RULE_READ_ELEMENT,
    RULE_STRIDED_METADATA,
    RULE_FROM_ELEMENTS,
    RULE_INSERT_ELEMENT,
    RULE_STORE_ELEMENT,
    RULE_SAME_SHAPE,
    RULE_ALLOC_TENSOR,
    RULE_PAD,
    RULE_CONCAT,
    RULE_RESHAPE,
    RULE_TRANSPOSE,
    RULE_SCF_FOR,
    RULE_SCF_FORALL,
    RULE_SCF_PARALLEL,
    RULE_AFFINE_FOR,
};

struct op_size_rule {
    const char *op_name;
    enum size_rule rule;
    bool is_unsigned;
};

/* `left` equals `right`; or, if `right` is null, `left` is nonnegative. */
struct size_constraint {
    const struct size_expr *left, *right;
};

typedef VEC(struct size_constraint) size_constraint_vec;

/* What callers need to know about a function, over its inputs. */
struct function_sizes {
    op_vec returns;
    size_constraint_vec constraints; /* that unified its inputs */
    bool may_not_return;
};

struct size_analysis {
    struct job *job;
    struct arena *arena;
    bool assumes_completion;
    /* By value id: one expression for each dimension, or one for an integer, modulo 2^width. */
    VEC(const struct size_expr **) values;
    VEC(const struct value *) computed_values;    /* of the function that is being analysed */
    VEC(const struct size_expr *) static_factors; /* by type id: the bytes without the dynamic dimensions */
    struct map rules;                             /* by op definition */
    struct map functions;                         /* by op id: struct function_sizes */
    struct map bindings;                          /* by input atom id: the expression that replaces it */
    uint32_t compound_binding_count;              /* in the function that is being analysed */
    uint32_t depth;                               /* of nested queries */
};

/* The half-open range of one induction variable. */
struct size_range {
    const struct size_expr *lower, *upper, *step;
};

/* ---- rules.c */

/* Never null. */
const struct op_size_rule *size_get_rule(struct size_analysis *sizes, const struct op *op);

/* ---- sizes.c */

/* Whether the analysis has anything to compute for a value of `type`. */
static inline bool size_tracks_type(const struct type *type)
{
    if (!type_is_tensor(type) && !type_is_memref(type))
        return type->kind == TYPE_INDEX ||
               (type->kind == TYPE_INTEGER && type->width > 1 && type->width <= 64);
    for (uint32_t i = 0; !type->unranked && i < type->rank; i++)
        if (type->shape[i] == DYNAMIC)
            return true;
    return false;
}

/* The rank of a shaped value; 1 for an integer. */
uint32_t size_get_slot_count(const struct value *value);
/* The entry of `values`, which is computed if necessary. */
const struct size_expr *const *size_get_slots(struct size_analysis *sizes, const struct value *value);
/* Creates the entry of `values`, with null for each dynamic dimension. */
const struct size_expr **size_create_slots(struct size_analysis *sizes, const struct value *value);
/* The atom for slot `slot` of `value`. Either bound may be null. */
const struct size_expr *size_create_unknown(struct size_analysis *sizes, const struct value *value,
                                            uint32_t slot, enum size_unknown_reason reason,
                                            const struct size_expr *lower, const struct size_expr *upper);
/* Slot `slot` of `value`, which is `a` or `b`. */
const struct size_expr *size_join(struct size_analysis *sizes, const struct value *value, uint32_t slot,
                                  const struct size_expr *a, const struct size_expr *b);
uint32_t size_get_region_depth(const struct value *value);

/* ---- integers.c */

/* Null if the defining op of `integer` has no rule that applies. */
const struct size_expr *size_compute_integer(struct size_analysis *sizes, const struct value *integer);
/* Element `index` of a 1-D tensor or memref of integers when `reader` runs; null if it is not known. */
const struct size_expr *size_get_element(struct size_analysis *sizes, const struct value *shaped,
                                         int64_t index, const struct op *reader);
/* The range of induction variable `index`. Returns false if `loop` has no such variable. */
bool size_get_induction_range(struct size_analysis *sizes, const struct op *loop, uint32_t index,
                              struct size_range *range);

/* ---- shapes.c */

/* Dynamic dimension `dim` of an op's result; null if the op has no rule that applies. */
const struct size_expr *size_compute_dim(struct size_analysis *sizes, const struct value *result,
                                         uint32_t dim);

/* ---- constraints.c */

/* Appends what holds if `op` is executed. */
void size_collect_constraints(struct size_analysis *sizes, const struct op *op,
                              size_constraint_vec *constraints);
/* Binds inputs so that `constraints` hold by construction, and keeps only those that caused a binding. */
void size_unify_inputs(struct size_analysis *sizes, size_constraint_vec *constraints);
/* Replaces the bound inputs of `expr`. */
const struct size_expr *size_apply_bindings(struct size_analysis *sizes, const struct size_expr *expr);

/* ---- functions.c */

void size_analyze_functions(struct size_analysis *sizes, struct op *root);

#endif
