/* The state that the files of report_compute_statistics() share. */
#ifndef BUFD_ANALYSIS_STATISTICS_STATE_H
#define BUFD_ANALYSIS_STATISTICS_STATE_H

#include "core/analysis/calls/call_graph.h"
#include "core/analysis/sizes/sizes.h"
#include "core/analysis/statistics/arithmetic.h"
#include "core/analysis/statistics/live_bytes.h"

/* What is known about the allocation that a memref points into. */
struct allocation {
    int64_t bytes;                   /* DYNAMIC if unknown */
    int64_t record;                  /* an index in `report.buffers`, or -1 */
    const struct size_expr *formula; /* what it added to the formula of the live bytes, or null */
};

/* An upper bound on the live bytes in a part of a function, and the first program point that may reach it. */
struct peak {
    int64_t bytes;
    uint32_t point;
    const struct size_expr *formula; /* null if there is none */
    int64_t nominal_bytes;           /* the highest nominal value of the formulas so far */
    bool is_loose;                   /* `formula` includes a branch, or the bound of a size */
};

struct function_state {
    struct memory_statistics statistics;
    struct statistic call_count;
    struct range copies, buffers; /* its records in the report */
    struct live_bytes exit;       /* at its returns */
    bool is_unbounded;
    const struct allocation **results; /* null until it has been measured, and for a declaration */
};

struct call_edge {
    const struct call_node *caller, *callee;
    struct statistic execution_count;
};

struct statistics_state {
    struct job *job;
    const struct call_graph *graph;
    struct size_analysis *sizes;           /* null in a traversal that computes no formulas */
    struct function_state *functions;      /* by node index */
    const struct allocation **allocations; /* by value id; null until something is passed to the value */
    struct map block_states;               /* by block id, where a region has several */
    VEC(struct call_edge) calls;

    const struct call_node *node;
    struct function_statistics current;
    struct live_bytes live;
    struct peak peak;
    const struct allocation **results;
    bool is_unbounded;                     /* `peak` is an estimate, not a bound */
    uint64_t allocation_count, free_count; /* compared before and after a loop body */
    bool revised_allocation;               /* the size of a value changed after its uses had been visited */
};

/* Records that the live bytes have no upper bound. */
static inline void statistics_mark_unbounded(struct statistics_state *state, bool condition)
{
    state->is_unbounded |= condition;
    if (condition)
        state->peak.formula = nullptr;
}

#endif
