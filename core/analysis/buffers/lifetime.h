/* Liveness queries on buffers, shared by all passes.
 *
 * The queries follow views, selects, branches, calls and tensors transitively. A buffer is exposed, and
 * therefore live to the end of its block, once it is used by a pointer extraction, an unrealized cast, an
 * external function, an op without listed effects or an asynchronous region, in its function or in a
 * callee. */
#ifndef BUFD_ANALYSIS_BUFFERS_LIFETIME_H
#define BUFD_ANALYSIS_BUFFERS_LIFETIME_H

#include "core/analysis/buffers/flow.h"

/* The last use is unknown, so the buffer's free must not move earlier. */
constexpr uint32_t BUFFER_LIVE_TO_END = UINT32_MAX;

/* Each array is by node index, and covers all the nodes that the node's allocation may reach. */
struct buffer_lifetimes {
    const struct buffer_flow *flow;
    uint32_t *last_uses;
    uint32_t *scope_depths;
    uint32_t *is_returned;
    uint32_t *class_last_uses;  /* by class */
    struct op **users_by_point; /* the ops that are some node's last user */
};

/* The result is allocated in the scratch arena, and is valid as long as `flow` is. */
struct buffer_lifetimes *buffer_lifetimes_build(const struct buffer_flow *flow);

/* Returns the program point of the last op that may use the allocation of `node` through any alias, 0 if
 * there is none, or BUFFER_LIVE_TO_END if it is exposed, escapes or is not allocated by this function. */
uint32_t buffer_get_last_use(const struct buffer_lifetimes *lifetimes, const struct buffer_node *node);

/* Returns the op at a `point` from buffer_get_last_use(), or null for 0 and BUFFER_LIVE_TO_END. */
static inline struct op *buffer_get_user_at(const struct buffer_lifetimes *lifetimes, uint32_t point)
{
    return point == BUFFER_LIVE_TO_END ? nullptr : lifetimes->users_by_point[point];
}

/* Returns the scope level of `node` itself, ignoring the nodes that it reaches; see tasks.h. */
uint32_t buffer_get_own_scope_level(const struct buffer_flow *flow, const struct buffer_node *node);
/* The same for any value of a reachable block. */
uint32_t value_get_scope_level(const struct buffer_flow *flow, const struct value *value);

/* A region at whose exits the buffers that one block allocates can be freed. */
struct buffer_scope {
    const struct region *region; /* null if there is none */
    bool outlives_call;          /* a task around the block may still run when the function returns */
    bool repeats;                /* the block may run many times in one run of the region */
    bool repeats_in_task;        /* the same, by a loop inside a task */
    bool is_concurrent;          /* several threads may run the block at once */
};

/* Finds the region at `depth` around `block`, or an outer one if a task in between completes later. */
struct buffer_scope buffer_find_scope(struct buffer_flow *flow, const struct block *block, uint32_t depth);

/* Returns the minimum region depth at which the allocation may be live, or 0 if it may outlive its
 * function. If that is less than buffer_flow_get_depth(), the buffer outlives the region or iteration that
 * allocated it. */
static inline uint32_t buffer_get_scope_depth(const struct buffer_lifetimes *lifetimes,
                                              const struct buffer_node *node)
{
    return lifetimes->scope_depths[node->index];
}

static inline bool buffer_may_be_returned(const struct buffer_lifetimes *lifetimes,
                                          const struct buffer_node *node)
{
    return lifetimes->is_returned[node->index];
}

/* Whether the allocation may be accessed other than through the values of the flow graph. */
static inline bool buffer_has_untracked_uses(const struct buffer_node *node)
{
    return node->flags & (BUFFER_FLAG_ESCAPES | BUFFER_FLAG_EXPOSED | BUFFER_FLAG_HANDLE_RETURNED);
}

#endif
