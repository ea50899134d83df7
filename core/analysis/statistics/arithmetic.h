/* Arithmetic on statistics and their formulas. */
#ifndef BUFD_ANALYSIS_STATISTICS_ARITHMETIC_H
#define BUFD_ANALYSIS_STATISTICS_ARITHMETIC_H

#include "core/analysis/sizes/expr.h"

#include <stdckdint.h>

static inline struct statistic statistic_from_exact(uint64_t value)
{
    return (struct statistic){.value = value};
}

static inline struct statistic statistic_from_count(int64_t value)
{
    return value == DYNAMIC ? (struct statistic){.value = 1, .unknown = true}
                            : statistic_from_exact((uint64_t)value);
}

/* A known statistic is its own formula. */
static inline const struct size_expr *statistic_get_formula(struct job *job, struct statistic statistic)
{
    return statistic.unknown ? statistic.formula : size_from_constant(job, (int64_t)statistic.value);
}

/* Gives an unknown `statistic` the formula `size`, or its upper bound if that is not known on entry. */
static inline void statistic_set_formula(struct job *job, struct statistic *statistic,
                                         const struct size_expr *size)
{
    statistic->formula = size_get_upper_bound(job, size);
    statistic->is_bound = statistic->formula != size;
}

/* Saturates at INT64_MAX, the largest integer that the JSON report can represent. */
static inline struct statistic statistic_combine(struct job *job, struct statistic a, struct statistic b,
                                                 bool is_product)
{
    uint64_t value;
    bool overflowed = (is_product ? ckd_mul(&value, a.value, b.value) : ckd_add(&value, a.value, b.value)) ||
                      value > INT64_MAX;
    struct statistic result = {.value = overflowed ? INT64_MAX : value,
                               .unknown = a.unknown || b.unknown || overflowed,
                               .is_bound = a.is_bound || b.is_bound};
    if (a.formula || b.formula)
        result.formula = (is_product ? size_multiply : size_add)(job, statistic_get_formula(job, a),
                                                                 statistic_get_formula(job, b));
    return result;
}

static inline struct statistic statistic_multiply(struct job *job, struct statistic a, struct statistic b)
{
    bool is_zero = (!a.value && !a.unknown) || (!b.value && !b.unknown);
    return is_zero ? statistic_from_exact(0) : statistic_combine(job, a, b, true);
}

static inline void statistic_add(struct job *job, struct statistic *sum, struct statistic addend)
{
    *sum = statistic_combine(job, *sum, addend, false);
}

static inline void statistics_add_totals(struct job *job, struct memory_statistics *sum,
                                         const struct memory_statistics *addend,
                                         struct statistic execution_count)
{
    statistic_add(job, &sum->allocs, statistic_multiply(job, addend->allocs, execution_count));
    statistic_add(job, &sum->copies, statistic_multiply(job, addend->copies, execution_count));
    statistic_add(job, &sum->copied_bytes, statistic_multiply(job, addend->copied_bytes, execution_count));
}

#endif
