/* Computes where asynchronous work is guaranteed to have completed.
 *
 * A task is an op that returns a token and continues to run: async.execute, async.call, or a gpu op with a
 * token result. It has completed once its token, or a dependent token, has been awaited on every path. */
#ifndef BUFD_ANALYSIS_BUFFERS_TASKS_H
#define BUFD_ANALYSIS_BUFFERS_TASKS_H

#include "core/analysis/calls/call_graph.h"

/* A scope level encodes the scope in which a lifetime ends; a lower level is an outer scope. A function's
 * body has depth 1. Level 2d + 1 ends within the blocks that the definition dominates at depth d, and
 * level 2d ends within the region at depth d. */
constexpr uint32_t SCOPE_LEVEL_UNBOUNDED = 0;
constexpr uint32_t SCOPE_LEVEL_CALLER = 1;

static inline uint32_t get_block_scope_level(uint32_t depth)
{
    return 2 * depth + 1;
}

static inline uint32_t get_region_scope_level(uint32_t depth)
{
    return 2 * depth;
}

static inline uint32_t get_scope_level_depth(uint32_t level)
{
    return level / 2;
}

bool op_is_task(const struct op *op);

/* A task that runs its region once, such as async.execute. */
static inline bool op_is_sequential_task(const struct op *op)
{
    return op_is_task(op) && op->region_count && !op_has_trait(op, OP_PARALLEL);
}

/* Returns the function that a TOKEN_START op calls, or null unless it exists and has the op's types. */
struct op *async_call_get_callee(struct job *job, const struct op *call);

struct task_completions;

/* Analyzes all functions of `graph`. The result is allocated in the scratch arena. */
struct task_completions *task_completions_build(struct job *job, const struct call_graph *graph);
/* The scope level within which `task` completes. `task` may also be a call whose callee returns the tokens of
 * its tasks, or adds them to a group that it is passed. */
uint32_t task_get_completion_level(const struct task_completions *completions, const struct op *task);

#endif
