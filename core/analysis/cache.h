/* Caches the analyses of one module across passes. After each pass, the pass manager invalidates every
 * analysis that is not in the pass's `preserved_analyses`.
 *
 * A result describes the module as it was when the current pass started, so a pass requests it before it
 * changes the IR. */
#ifndef BUFD_ANALYSIS_CACHE_H
#define BUFD_ANALYSIS_CACHE_H

#include "core/ir/ir.h"

enum analysis_kind : uint32_t {
    /* Preserved by a pass that creates, erases and reorders no call and no function. */
    ANALYSIS_CALL_GRAPH = 1 << 0,
    /* Preserved by a pass that either creates a value or changes no operand of tensor type. The result is a
     * table by value id, so creating a value always invalidates it. */
    ANALYSIS_STORAGE = 1 << 1,
    /* Preserved by a pass that changes the sizes of no value, and creates no control flow. */
    ANALYSIS_SIZES = 1 << 2,
};

struct analysis_def {
    enum analysis_kind kind;
    /* Allocates its result in `job->scratch`. */
    const void *(*compute)(struct job *job, struct op *root);
};

/* Returns the cached result for `root`, or computes it. It is valid until the current pass ends. */
const void *analysis_cache_get(struct job *job, struct op *root, const struct analysis_def *analysis);
/* `preserved_analyses` is a mask of enum analysis_kind. */
void analysis_cache_invalidate(struct job *job, uint32_t preserved_analyses);

#endif
