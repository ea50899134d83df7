/* Symbolic sizes: polynomials with integer coefficients over atoms. Expressions are canonical and interned in
 * the job, so equal polynomials are equal pointers, and they stay valid across passes.
 *
 * A null expression means "not representable": a coefficient overflowed or a limit below was exceeded. Every
 * function here accepts null, and returns null, false or DYNAMIC for it. */
#ifndef BUFD_ANALYSIS_SIZES_EXPR_H
#define BUFD_ANALYSIS_SIZES_EXPR_H

#include "core/ir/ir.h"

constexpr uint32_t MAX_SIZE_TERM_COUNT = 64;
constexpr uint32_t MAX_SIZE_DEGREE = 12;
constexpr uint32_t MAX_SIZE_DEPTH = 200;
/* The value of every input in size_get_nominal(). */
constexpr int64_t NOMINAL_DIMENSION = 128;
/* The `dim` of an atom that stands for an integer value itself. */
constexpr int32_t SIZE_SCALAR = -1;

enum size_atom_kind : uint8_t {
    SIZE_INPUT,   /* a dynamic dimension of a function argument, or an integer argument */
    SIZE_UNKNOWN, /* a dimension or an integer that is not known on entry to its function */
    SIZE_FLOOR_DIV,
    SIZE_MOD,
    SIZE_MINIMUM,
    SIZE_MAXIMUM,
};

enum size_unknown_reason : uint8_t {
    SIZE_DEPENDS_ON_DATA,
    SIZE_DEPENDS_ON_ITERATION,
    SIZE_DEPENDS_ON_BRANCH,
    SIZE_DEPENDS_ON_CALL,
    SIZE_NOT_MODELLED,
};

/* What an atom or an expression inherits from its parts. */
struct size_properties {
    double nominal;
    const struct size_atom *unknown; /* its most deeply nested SIZE_UNKNOWN atom, or null */
    uint32_t depth;                  /* of nested atoms */
    bool is_nonnegative;             /* by its form; size_is_nonnegative() proves more */
    bool has_scalar;                 /* it mentions an integer value, not only dimensions */
};

struct size_atom {
    enum size_atom_kind kind;
    enum size_unknown_reason reason;
    uint32_t id;
    const struct value *value; /* SIZE_INPUT and SIZE_UNKNOWN */
    int32_t dim;
    uint32_t region_depth;                 /* SIZE_UNKNOWN: the number of regions around `value` */
    const struct size_expr *lower, *upper; /* SIZE_UNKNOWN: inclusive bounds, or null */
    const struct size_expr *const *operands;
    uint32_t operand_count;
    struct size_properties properties;
};

/* A product of atoms, sorted by id. */
struct size_monomial {
    uint32_t id, degree;
    const struct size_atom *atoms[MAX_SIZE_DEGREE];
};

struct size_term {
    int64_t coefficient;
    const struct size_monomial *monomial;
};

enum size_sign : uint8_t { SIGN_UNTESTED, SIGN_NONNEGATIVE, SIGN_UNPROVED };

struct size_expr {
    int64_t constant;
    const struct size_term *terms; /* sorted by monomial id */
    uint32_t term_count;
    uint32_t id; /* dense within the job */
    struct size_properties properties;
    enum size_sign sign; /* caches size_is_nonnegative() */
};

/* ---- Construction (expr.c) */

/* Null for DYNAMIC. */
const struct size_expr *size_from_constant(struct job *job, int64_t constant);
/* Interns `key`. Its `id` and `properties` are ignored, except `is_nonnegative` of an input or unknown. */
const struct size_expr *size_from_atom(struct job *job, const struct size_atom *key);
/* `term` without its atom at `skipped_index`, which may be UINT32_MAX to keep every atom. */
const struct size_expr *size_from_term(struct job *job, struct size_term term, uint32_t skipped_index);
/* a + b * factor */
const struct size_expr *size_add_scaled(struct job *job, const struct size_expr *a, const struct size_expr *b,
                                        int64_t factor);
const struct size_expr *size_add(struct job *job, const struct size_expr *a, const struct size_expr *b);
const struct size_expr *size_subtract(struct job *job, const struct size_expr *a, const struct size_expr *b);
const struct size_expr *size_add_constant(struct job *job, const struct size_expr *a, int64_t constant);
const struct size_expr *size_scale(struct job *job, const struct size_expr *a, int64_t factor);
const struct size_expr *size_multiply(struct job *job, const struct size_expr *a, const struct size_expr *b);

/* ---- Division, minimum and maximum (operations.c) */

/* Null unless the divisor `b` is provably at least 0. A divisor that is 0 at run time counts as 1. */
const struct size_expr *size_floor_div(struct job *job, const struct size_expr *a, const struct size_expr *b);
const struct size_expr *size_ceil_div(struct job *job, const struct size_expr *a, const struct size_expr *b);
const struct size_expr *size_mod(struct job *job, const struct size_expr *a, const struct size_expr *b);
/* Rounds `a` up to a multiple of the positive `alignment`. */
const struct size_expr *size_align(struct job *job, const struct size_expr *a, int64_t alignment);
const struct size_expr *size_min(struct job *job, const struct size_expr *a, const struct size_expr *b);
const struct size_expr *size_max(struct job *job, const struct size_expr *a, const struct size_expr *b);
/* max(a, 0) */
const struct size_expr *size_clamp(struct job *job, const struct size_expr *a);

/* Replaces inputs and unknowns. Set the first four fields; it may be reused for several expressions. */
struct size_substitution {
    struct job *job;
    struct arena *arena; /* for `results` */
    /* The replacement of a SIZE_INPUT or SIZE_UNKNOWN atom; null makes the whole result null. */
    const struct size_expr *(*replace)(struct size_substitution *substitution, const struct size_atom *atom);
    void *data;
    struct map results; /* by atom id */
};

const struct size_expr *size_substitute(struct size_substitution *substitution, const struct size_expr *expr);
/* DYNAMIC on overflow, or if `get_value` returns DYNAMIC for an input or unknown of `expr`. */
int64_t size_evaluate(struct job *job, const struct size_expr *expr,
                      int64_t (*get_value)(const struct size_atom *atom, void *data), void *data);

/* ---- Order (bounds.c). False means "not proved". */

bool size_is_nonnegative(struct job *job, const struct size_expr *expr);
bool size_is_at_most(struct job *job, const struct size_expr *a, const struct size_expr *b);
/* A bound of `expr` in terms of inputs only, such as 32 for min(32, n - i); null if there is none. */
const struct size_expr *size_get_upper_bound(struct job *job, const struct size_expr *expr);
const struct size_expr *size_get_lower_bound(struct job *job, const struct size_expr *expr);
/* The same, in terms of the inputs and unknowns for which `get_bound` returns the atom itself. For the others
 * it returns their bound on the side that `is_upper` selects, or null. */
typedef const struct size_expr *size_bound_function(struct job *job, const struct size_atom *atom,
                                                    bool is_upper, void *data);
const struct size_expr *size_get_bound(struct job *job, const struct size_expr *expr, bool is_upper,
                                       size_bound_function *get_bound, void *data);

/* ---- Queries */

/* DYNAMIC unless `expr` is a constant. */
static inline int64_t size_get_constant(const struct size_expr *expr)
{
    return expr && !expr->term_count ? expr->constant : DYNAMIC;
}

/* The atom that `expr` consists of, or null. */
static inline const struct size_atom *size_get_atom(const struct size_expr *expr)
{
    bool is_atom = expr && !expr->constant && expr->term_count == 1 && expr->terms->coefficient == 1 &&
                   expr->terms->monomial->degree == 1;
    return is_atom ? expr->terms->monomial->atoms[0] : nullptr;
}

/* Whether `expr` can be computed from the arguments of its function. */
static inline bool size_is_known_on_entry(const struct size_expr *expr)
{
    return expr && !expr->properties.unknown;
}

/* The value when each input is NOMINAL_DIMENSION, and each unknown is its upper bound or else that too. It is
 * for heuristics: it takes constant time, and saturates at 2^62 in magnitude. */
static inline int64_t size_get_nominal(const struct size_expr *expr)
{
    constexpr double LIMIT = 0x1p62;
    if (!expr || !expr->term_count)
        return size_get_constant(expr);
    double nominal = expr->properties.nominal;
    return (int64_t)(nominal < -LIMIT ? -LIMIT : nominal < LIMIT ? nominal : LIMIT);
}

/* ---- Text (format.c). The results are in the job's arena. */

/* As in "131072 * seq + 4096". `get_name` names the inputs and unknowns; it may be null, or return null, for
 * size_format_atom_name(). Returns null if the text would be longer than 16 KiB. */
const char *size_format(struct job *job, const struct size_expr *expr,
                        const char *(*get_name)(const struct size_atom *atom, void *data), void *data);
/* As in "%input[1]" or "%count". */
const char *size_format_atom_name(struct job *job, const struct size_atom *atom);
/* Why `expr` is not known on entry, as in "depends on data: %n is the result of 'memref.load'"; null if it
 * is known. */
const char *size_format_unknown_reason(struct job *job, const struct size_expr *expr);

#endif
