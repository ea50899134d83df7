/* Bounds on the bytes that a function has allocated, over all the paths to a program point. They are relative
 * to the function's entry, so they are negative after it frees an argument. */
#ifndef BUFD_ANALYSIS_STATISTICS_LIVE_BYTES_H
#define BUFD_ANALYSIS_STATISTICS_LIVE_BYTES_H

#include "core/analysis/sizes/expr.h"

#include <stdckdint.h>
#include <stdint.h>

/* Inclusive. Sums saturate, and a `min` of INT64_MIN means that there is no lower bound. */
struct byte_range {
    int64_t min, max;
};

struct live_bytes {
    struct byte_range heap, stack;
    int64_t min_peak;                             /* every path has reached at least this total */
    const struct size_expr *max_heap, *max_stack; /* upper bounds as formulas, or null */
};

static inline int64_t add_saturating(int64_t a, int64_t b)
{
    int64_t sum;
    return !ckd_add(&sum, a, b) ? sum : a < 0 ? INT64_MIN : INT64_MAX;
}

static inline struct byte_range byte_range_add(struct byte_range a, struct byte_range b)
{
    bool is_unbounded = a.min == INT64_MIN || b.min == INT64_MIN;
    return (struct byte_range){is_unbounded ? INT64_MIN : add_saturating(a.min, b.min),
                               add_saturating(a.max, b.max)};
}

static inline struct byte_range byte_range_join(struct byte_range a, struct byte_range b)
{
    return (struct byte_range){a.min < b.min ? a.min : b.min, a.max > b.max ? a.max : b.max};
}

static inline bool byte_range_contains(struct byte_range outer, struct byte_range inner)
{
    return outer.min <= inner.min && inner.max <= outer.max;
}

static inline struct byte_range live_bytes_get_total(struct live_bytes live)
{
    return byte_range_add(live.heap, live.stack);
}

/* The bounds where the paths of `a` and `b` merge. */
static inline struct live_bytes live_bytes_join(struct job *job, struct live_bytes a, struct live_bytes b)
{
    return (struct live_bytes){byte_range_join(a.heap, b.heap), byte_range_join(a.stack, b.stack),
                               a.min_peak < b.min_peak ? a.min_peak : b.min_peak,
                               size_max(job, a.max_heap, b.max_heap),
                               size_max(job, a.max_stack, b.max_stack)};
}

static inline bool live_bytes_contains(struct live_bytes outer, struct live_bytes inner)
{
    return byte_range_contains(outer.heap, inner.heap) && byte_range_contains(outer.stack, inner.stack) &&
           outer.min_peak <= inner.min_peak;
}

#endif
